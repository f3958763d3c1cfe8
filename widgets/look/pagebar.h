#pragma once

#include <QWidget>

class QGridLayout;
class QHBoxLayout;
class QPushButton;

namespace gpuperch {

/// The top line of a page: its filter and other controls at the left, and its buttons at the right. Where the width is
/// short, the chips move to a second line, and then the buttons that may fold move into a menu, the last one first.
class PageBar : public QWidget
{
public:
    explicit PageBar(const QList<QWidget *> &controls);

    void setChips(const QList<QWidget *> &chips);
    /// Adds a button that follows the action, and gives way to a menu. These stand before the other buttons.
    void addFoldingButton(QAction *action);
    /// Adds a button that always stays in sight.
    void addButton(QPushButton *button);

protected:
    bool event(QEvent *event) override;

private:
    struct Folding
    {
        QAction *action = nullptr;
        QPushButton *button = nullptr;
    };

    void arrange();
    void fold(int room);

    QGridLayout *m_grid;
    QHBoxLayout *m_controls;
    QWidget *m_chips;
    QHBoxLayout *m_foldingButtons;
    QPushButton *m_more;
    QHBoxLayout *m_buttons;
    QList<Folding> m_folding;
    bool m_hasChipsBelow = false;
};

} // namespace gpuperch
