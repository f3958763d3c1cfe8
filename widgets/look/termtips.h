#pragma once

#include <QObject>

class QWidget;

namespace gpuperch {

/// While it lives, pointing at any label, button or table heading of the application explains the glossary's terms in
/// its text, below its own tooltip. A text that is cut off is shown whole. CellDelegate does the same for cells.
class TermTips : public QObject
{
public:
    explicit TermTips(QObject *parent);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;
};

/// Returns rich text for a tooltip that explains the terms in `text`, or an empty string if it has none.
[[nodiscard]] QString termsToolTip(const QString &text);
/// Shows all the terms in a dialog, for those who use no pointer.
void showGlossary(QWidget *parent);

} // namespace gpuperch
