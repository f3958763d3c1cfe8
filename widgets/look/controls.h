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

// Factories for standard widgets. Qt treats any text that looks like HTML as HTML, and "&" in a button as a shortcut;
// the widgets made here show users' and clusters' text literally.

namespace gpuperch {

/// The looks that resources/theme.qss defines.
namespace role {
inline constexpr auto muted = "muted"_L1;
inline constexpr auto strong = "strong"_L1;
inline constexpr auto title = "title"_L1;
inline constexpr auto headline = "headline"_L1;
inline constexpr auto chip = "chip"_L1;
inline constexpr auto primary = "primary"_L1;
inline constexpr auto flat = "flat"_L1;
inline constexpr auto nav = "nav"_L1;
} // namespace role

[[nodiscard]] QLabel *makeLabel(const QString &text = {}, QLatin1StringView role = {});
/// Creates a label that wraps, can be copied, and never widens its window.
[[nodiscard]] QLabel *makeParagraph(const QString &text = {}, QLatin1StringView role = {});
/// Creates a label of one line that takes the room that there is, and loses its start if that is too little.
[[nodiscard]] QLabel *makePathLabel(QLatin1StringView role = {});
[[nodiscard]] QPushButton *makeButton(const QString &text, QLatin1StringView role = {}, const QIcon &icon = {});
/// `description` is its tooltip and accessible name.
[[nodiscard]] QPushButton *makeIconButton(const QString &iconName, const QString &description);
/// Creates a button that follows the action's text, and whether it is enabled and visible.
[[nodiscard]] QPushButton *makeButton(QAction *action, QLatin1StringView role = {});
/// Creates a button that shows `content` while it is checked, and hides `content` for now.
[[nodiscard]] QPushButton *makeDisclosure(const QString &text, QWidget *content);
/// Only one box in view may take Ctrl+F, or the key would be ambiguous.
[[nodiscard]] QLineEdit *makeFilterBox(const QString &title, const QKeySequence &shortcut = QKeySequence::Find);
[[nodiscard]] QComboBox *makeComboBox();
[[nodiscard]] QPlainTextEdit *makeCodeView();
[[nodiscard]] QFrame *makeCard();
[[nodiscard]] QFrame *makeRule();
[[nodiscard]] QWidget *makeScrollable(QWidget *content);

/// Returns a widget with `editor` below its label, which is also the editor's accessible name.
[[nodiscard]] QWidget *labelled(const QString &label, QWidget *editor);

/// Lays out the items without margins. A null item is a stretch.
[[nodiscard]] QHBoxLayout *row(std::initializer_list<QObject *> items, int spacing = 8);
[[nodiscard]] QVBoxLayout *column(std::initializer_list<QObject *> items, int spacing = 8);
/// Sets the layout on `widget`, inset by the margins, and returns the widget.
QWidget *fill(QWidget *widget, QLayout *layout, int horizontalMargin = 0, int verticalMargin = 0);

/// `name` is a path under resources' icons, such as "muted/gear".
[[nodiscard]] QIcon icon(const QString &name);
[[nodiscard]] QString plainToolTip(const QString &text);
[[nodiscard]] QString withoutShortcut(QString text);
/// Resizes `window` to `wanted` or as much as fits on the screen, leaving room for its title bar.
void resizeWithinScreen(QWidget *window, const QSize &wanted);
void setRole(QWidget *widget, QLatin1StringView role);
void setTone(QWidget *widget, Tone tone);

/// Asks before something that cannot be undone, without blocking. `onAccepted` runs only if the user picks `action`.
void confirm(QWidget *parent, const QString &question, const QString &action, std::function<void()> onAccepted);
/// Shows a message box without blocking.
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
