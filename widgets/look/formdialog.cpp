#include "widgets/look/formdialog.h"

#include "widgets/look/controls.h"
#include "widgets/look/notice.h"

#include <QComboBox>
#include <QLineEdit>

namespace gpuperch {

FormDialog::FormDialog(const QString &title, const QString &help, const QString &actionTitle, QWidget *parent)
    : QDialog(parent),
      m_form(fill(new QWidget, column({}, 10))),
      m_refusal(new Notice),
      m_cancel(makeButton(Tr::tr("Cancel"))),
      m_apply(makeButton(actionTitle, role::primary))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    m_form->setMinimumWidth(480);
    m_apply->setDefault(true);
    fill(this,
         column({makeParagraph(title, role::title), makeParagraph(help, role::muted), m_form, m_refusal,
                 row({nullptr, m_cancel, m_apply})},
                12),
         20, 18);
    layout()->setSizeConstraint(QLayout::SetFixedSize);
    connect(m_cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_apply, &QPushButton::clicked, this, &FormDialog::act);
}

QLineEdit *FormDialog::addText(const QString &label, const QString &text, const QString &placeholder)
{
    auto *editor = new QLineEdit(text);
    editor->setPlaceholderText(placeholder);
    addWidget(labelled(label, editor));
    return editor;
}

QComboBox *FormDialog::addChoice(const QString &label, const QStringList &items)
{
    QComboBox *box = makeComboBox();
    box->addItems(items);
    addWidget(labelled(label, box));
    return box;
}

void FormDialog::addWidget(QWidget *widget)
{
    m_form->layout()->addWidget(widget);
    // The buttons were made first, and would otherwise come before it.
    setTabOrder(previousInFocusChain(), m_cancel);
    setTabOrder(m_cancel, m_apply);
    if (auto *editor = m_form->findChild<QLineEdit *>(); editor && !focusWidget())
        editor->setFocus();
}

void FormDialog::setShown(QWidget *editor, bool isShown)
{
    editor->parentWidget()->setVisible(isShown);
}

void FormDialog::setCancelAsDefault()
{
    m_cancel->setDefault(true);
}

void FormDialog::reject()
{
    // Closing now would cut short the clean-up after a refusal.
    if (m_apply->isEnabled() || m_isInterruptible)
        QDialog::reject();
}

void FormDialog::act()
{
    const auto setIdle = [this](bool isIdle) {
        for (QWidget *widget : QWidgetList{m_form, m_apply})
            widget->setEnabled(isIdle);
        m_cancel->setEnabled(isIdle || m_isInterruptible);
    };
    setIdle(false);
    m_refusal->present({});
    m_request = std::make_unique<QObject>();
    m_action(m_request.get(), [this, setIdle](const Result<void> &result) {
        setIdle(true);
        if (result)
            accept();
        else
            m_refusal->present({Tone::Bad, result.error().message, result.error().detail});
    });
}

} // namespace gpuperch
