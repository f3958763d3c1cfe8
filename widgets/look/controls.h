#pragma once

#include "base/text.h"
#include "widgets/look/theme.h"

#include <QAction>
#include <QBoxLayout>
#include <QIcon>
#include <QLabel>
#include <QPaintEvent>
#include <QPushButton>
#include <QWidget>

class QComboBox;
class QLineEdit;
class QPlainTextEdit;

// Standard widgets, made the one way that this program uses them. Qt takes any text that looks like HTML for HTML,
// and "&" in a button for a shortcut; what is made here shows users' and clusters' text as it is.

namespace gpuperch {

/// The looks that resources/theme.qss defines.
namespace role {
inline constexpr auto muted = "muted"_L1;
inline constexpr auto strong = "strong"_L1;
inline constexpr auto title = "title"_L1;
inline constexpr auto headline = "headline"_L1;
inline constexpr auto primary = "primary"_L1;
inline constexpr auto flat = "flat"_L1;
inline constexpr auto nav = "nav"_L1;
} // namespace role

[[nodiscard]] QLabel *makeLabel(const QString &text = {}, QLatin1StringView role = {});
/// Wraps, can be copied, and never widens its window.
[[nodiscard]] QLabel *makeParagraph(const QString &text = {}, QLatin1StringView role = {});
[[nodiscard]] QPushButton *makeButton(const QString &text, QLatin1StringView role = {}, const QIcon &icon = {});
/// `description` is its tooltip and accessible name.
[[nodiscard]] QPushButton *makeIconButton(const QString &iconName, const QString &description);
/// Follows the action's text, and whether it is enabled and visible.
[[nodiscard]] QPushButton *makeButton(QAction *action, QLatin1StringView role = {});
[[nodiscard]] QLineEdit *makeFilterBox(const QString &title);
[[nodiscard]] QComboBox *makeComboBox();
[[nodiscard]] QPlainTextEdit *makeCodeView();
[[nodiscard]] QFrame *makeCard();
[[nodiscard]] QFrame *makeRule();
[[nodiscard]] QWidget *makeScrollable(QWidget *content);

/// `editor` below its label, which is its accessible name too.
[[nodiscard]] QWidget *labelled(const QString &label, QWidget *editor);

/// With no margins. A null item is a stretch.
[[nodiscard]] QHBoxLayout *row(std::initializer_list<QObject *> items, int spacing = 8);
[[nodiscard]] QVBoxLayout *column(std::initializer_list<QObject *> items, int spacing = 8);
/// Gives `widget` the layout, inset by the margins, and returns the widget.
QWidget *fill(QWidget *widget, QLayout *layout, int horizontalMargin = 0, int verticalMargin = 0);

/// `name` is a path under resources' icons, such as "muted/gear".
[[nodiscard]] QIcon icon(const QString &name);
[[nodiscard]] QString plainToolTip(const QString &text);
[[nodiscard]] QString withoutShortcut(QString text);
/// Leaves room for its title bar.
void resizeWithinScreen(QWidget *window, const QSize &wanted);
void setRole(QWidget *widget, QLatin1StringView role);
void setTone(QWidget *widget, Tone tone);

/// Asks before something that cannot be undone. Does not block; `onAccepted` runs only for `action`.
void confirm(QWidget *parent, const QString &question, const QString &action, std::function<void()> onAccepted);
/// Does not block.
void inform(QWidget *parent, const QString &title, const QString &message);

/// A small disc in a tone's colour.
class StatusDot : public QWidget
{
public:
    StatusDot();
    void setTone(Tone tone);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    Tone m_tone = Tone::Neutral;
};

} // namespace gpuperch
