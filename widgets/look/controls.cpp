#include "widgets/look/controls.h"

#include <QComboBox>
#include <QFontDatabase>
#include <QLineEdit>
#include <QMessageBox>
#include <QPainter>
#include <QPlainTextEdit>
#include <QScreen>
#include <QScrollArea>
#include <QShortcut>
#include <QStyle>
#include <QStyledItemDelegate>
#include <Qt>

namespace gpuperch {
namespace {

template <typename Widget>
Widget *withRole(Widget *widget, QLatin1StringView role)
{
    widget->setProperty("role", QString(role));
    return widget;
}

void restyle(QWidget *widget, const char *property, const QString &value)
{
    if (widget->property(property).toString() == value)
        return;
    widget->setProperty(property, value);
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
}

template <typename Layout>
Layout *boxOf(std::initializer_list<QObject *> items, int spacing)
{
    auto *box = new Layout;
    box->setContentsMargins({});
    box->setSpacing(spacing);
    for (QObject *item : items) {
        if (auto *widget = qobject_cast<QWidget *>(item))
            box->addWidget(widget);
        else if (auto *layout = qobject_cast<QLayout *>(item))
            box->addLayout(layout);
        else
            box->addStretch(1);
    }
    return box;
}

class PathLabel : public QLabel
{
protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter(this).drawText(contentsRect(), Qt::AlignVCenter,
                                fontMetrics().elidedText(text(), Qt::ElideLeft, contentsRect().width()));
    }
};

QMessageBox *makeMessageBox(QWidget *parent, const QString &title, const QString &text)
{
    auto *box = new QMessageBox(parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setWindowTitle(title);
    box->setTextFormat(Qt::PlainText);
    box->setText(text);
    return box;
}

} // namespace

QLabel *makeLabel(const QString &text, QLatin1StringView role)
{
    auto *label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return withRole(label, role);
}

QLabel *makeParagraph(const QString &text, QLatin1StringView role)
{
    QLabel *label = makeLabel(text, role);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QLabel *makePathLabel(QLatin1StringView role)
{
    QLabel *label = new PathLabel;
    label->setTextFormat(Qt::PlainText);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return withRole(label, role);
}

QPushButton *makeButton(const QString &text, QLatin1StringView role, const QIcon &icon)
{
    // A styled button leaves no room between its icon and its text.
    const QString gap = icon.isNull() || text.isEmpty() ? QString() : u" "_s;
    auto *button = new QPushButton(icon, gap + withoutShortcut(text));
    button->setAutoDefault(false);
    button->setFocusPolicy(Qt::TabFocus);
    button->setIconSize({14, 14});
    return withRole(button, role);
}

QPushButton *makeIconButton(const QString &iconName, const QString &description)
{
    QPushButton *button = makeButton({}, role::flat, icon("muted/"_L1 + iconName));
    button->setToolTip(plainToolTip(description));
    button->setAccessibleName(description);
    return button;
}

QPushButton *makeButton(QAction *action, QLatin1StringView role)
{
    QPushButton *button = makeButton(QString(), role);
    const auto follow = [button, action] {
        button->setText(action->text());
        button->setEnabled(action->isEnabled());
        // Shown before it has a parent, it would be a window.
        if (button->parentWidget() || !action->isVisible())
            button->setVisible(action->isVisible());
    };
    QObject::connect(action, &QAction::changed, button, follow);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    follow();
    return button;
}

QPushButton *makeDisclosure(const QString &text, QWidget *content)
{
    QIcon arrow = icon(u"muted/chevron-right"_s);
    arrow.addFile(u":/icons/muted/chevron-down.svg"_s, {}, QIcon::Normal, QIcon::On);
    QPushButton *button = makeButton(text, role::flat, arrow);
    button->setIconSize({11, 11});
    button->setCheckable(true);
    QObject::connect(button, &QPushButton::toggled, content, &QWidget::setVisible);
    content->hide();
    return button;
}

QLineEdit *makeFilterBox(const QString &title, const QKeySequence &shortcut)
{
    auto *box = new QLineEdit;
    box->setPlaceholderText(title);
    box->setAccessibleName(title);
    box->setClearButtonEnabled(true);
    box->setMinimumWidth(130);
    box->setMaximumWidth(260);
    auto *find = new QShortcut(shortcut, box);
    QObject::connect(find, &QShortcut::activated, box, [box] {
        box->setFocus();
        box->selectAll();
    });
    return box;
}

QComboBox *makeComboBox()
{
    auto *box = new QComboBox;
    // The default delegate ignores the style sheet.
    box->setItemDelegate(new QStyledItemDelegate(box));
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMaxVisibleItems(20);
    return box;
}

QPlainTextEdit *makeCodeView()
{
    auto *view = new QPlainTextEdit;
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPixelSize(12);
    view->setFont(font);
    view->setReadOnly(true);
    view->document()->setDocumentMargin(0);
    return withRole(view, "code"_L1);
}

QFrame *makeCard()
{
    return withRole(new QFrame, "card"_L1);
}

QFrame *makeRule()
{
    return withRole(new QFrame, "rule"_L1);
}

QWidget *makeScrollable(QWidget *content)
{
    auto *area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidget(content);
    return area;
}

QWidget *labelled(const QString &label, QWidget *editor)
{
    editor->setAccessibleName(label);
    return fill(new QWidget, column({makeLabel(label, role::muted), editor}, 4));
}

QHBoxLayout *row(std::initializer_list<QObject *> items, int spacing)
{
    return boxOf<QHBoxLayout>(items, spacing);
}

QVBoxLayout *column(std::initializer_list<QObject *> items, int spacing)
{
    return boxOf<QVBoxLayout>(items, spacing);
}

QWidget *fill(QWidget *widget, QLayout *layout, int horizontalMargin, int verticalMargin)
{
    layout->setContentsMargins(horizontalMargin, verticalMargin, horizontalMargin, verticalMargin);
    widget->setLayout(layout);
    return widget;
}

QIcon icon(const QString &name)
{
    return QIcon(":/icons/"_L1 + name + ".svg"_L1);
}

QString plainToolTip(const QString &text)
{
    return text.isEmpty() ? text : "<p style='white-space: pre-wrap'>"_L1 + text.toHtmlEscaped() + "</p>"_L1;
}

QString withoutShortcut(QString text)
{
    return text.replace(u'&', "&&"_L1);
}

void resizeWithinScreen(QWidget *window, const QSize &wanted)
{
    window->resize(wanted.boundedTo(window->screen()->availableSize() - QSize(0, 40)));
}

void setRole(QWidget *widget, QLatin1StringView role)
{
    restyle(widget, "role", role);
}

void setTone(QWidget *widget, Tone tone)
{
    restyle(widget, "tone", QStringList{{}, u"good"_s, u"waiting"_s, u"bad"_s}.at(static_cast<int>(tone)));
}

void confirm(QWidget *parent, const QString &question, const QString &action, std::function<void()> onAccepted)
{
    QMessageBox *box = makeMessageBox(parent, action, question);
    const QPushButton *accept = box->addButton(withoutShortcut(action), QMessageBox::DestructiveRole);
    box->setDefaultButton(box->addButton(Tr::tr("Cancel"), QMessageBox::RejectRole));
    QObject::connect(accept, &QPushButton::clicked, parent, std::move(onAccepted), Qt::QueuedConnection);
    box->open();
}

void inform(QWidget *parent, const QString &title, const QString &message)
{
    QMessageBox *box = makeMessageBox(parent, title, message);
    box->addButton(Tr::tr("OK"), QMessageBox::AcceptRole);
    box->open();
}

StatusDot::StatusDot()
{
    setFixedSize(10, 10);
}

void StatusDot::setTone(Tone tone)
{
    m_tone = tone;
    update();
}

void StatusDot::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(Theme::current().tint(m_tone).text);
    painter.drawEllipse(rect().adjusted(1, 1, -1, -1));
}

} // namespace gpuperch
