#include "widgets/look/termtips.h"

#include "models/rules/glossary/glossary.h"
#include "widgets/look/controls.h"

#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QHeaderView>
#include <QHelpEvent>
#include <QLineEdit>
#include <QToolTip>

namespace gpuperch {

namespace {

constexpr qsizetype maxTermsInToolTip = 4;

QString textUnderPointer(const QWidget *widget, const QPoint &position)
{
    if (const auto *label = qobject_cast<const QLabel *>(widget))
        return label->text();
    if (const auto *button = qobject_cast<const QAbstractButton *>(widget))
        return button->text();
    // It is a header's viewport that gets the event.
    if (const auto *header = qobject_cast<const QHeaderView *>(widget->parentWidget()); header && header->model())
        return header->model()->headerData(header->logicalIndexAt(position), header->orientation()).toString();
    return {};
}

/// Returns the text of a label, a field or a choice that is too narrow for it, and otherwise nothing.
QString cutTextOf(const QWidget *widget)
{
    constexpr int frameAndArrow = 36;
    const auto ifWider = [widget](const QString &text, int room) {
        return widget->fontMetrics().horizontalAdvance(text) > room ? text : QString();
    };
    if (const auto *box = qobject_cast<const QComboBox *>(widget))
        return ifWider(box->currentText(), box->width() - frameAndArrow);
    if (const auto *field = qobject_cast<const QLineEdit *>(widget); field && field->echoMode() == QLineEdit::Normal)
        return ifWider(field->text().isEmpty() ? field->placeholderText() : field->text(),
                       field->width() - frameAndArrow / 2);
    const auto *label = qobject_cast<const QLabel *>(widget);
    // The hint of a label that wraps is the width of its longest word.
    return label && label->minimumSizeHint().width() > label->width() ? label->text() : QString();
}

} // namespace

TermTips::TermTips(QObject *parent) : QObject(parent)
{
    QApplication::instance()->installEventFilter(this);
}

bool TermTips::eventFilter(QObject *watched, QEvent *event)
{
    if (event->type() != QEvent::ToolTip || !watched->isWidgetType())
        return false;
    auto *widget = static_cast<QWidget *>(watched);
    const auto *help = static_cast<QHelpEvent *>(event);
    const QString terms = termsToolTip(textUnderPointer(widget, help->pos()));
    const QString own = widget->toolTip().isEmpty() ? plainToolTip(cutTextOf(widget)) : widget->toolTip();
    if (terms.isEmpty() && own == widget->toolTip())
        return false;
    QToolTip::showText(help->globalPos(), (Qt::mightBeRichText(own) ? own : plainToolTip(own)) + terms, widget);
    return true;
}

QString termsToolTip(const QString &text)
{
    QString tip;
    for (const Term &term : termsIn(text).mid(0, maxTermsInToolTip))
        tip += u"<p><b>%1</b><br>%2</p>"_s.arg(term.title.toHtmlEscaped(), term.explanation.toHtmlEscaped());
    return tip;
}

void showGlossary(QWidget *parent)
{
    QVBoxLayout *terms = column({makeLabel(Tr::tr("Glossary"), role::title)}, 12);
    for (const Term &term : glossary())
        terms->addLayout(column({makeLabel(term.title, role::strong), makeParagraph(term.explanation)}, 2));
    auto *dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(Tr::tr("Glossary"));
    QWidget *list = makeScrollable(fill(new QWidget, terms, 20, 18));
    list->setFocusPolicy(Qt::StrongFocus);
    list->setAccessibleName(Tr::tr("Glossary"));
    fill(dialog, column({list}));
    resizeWithinScreen(dialog, {560, 620});
    dialog->show();
}

} // namespace gpuperch
