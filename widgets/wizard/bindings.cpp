#include "widgets/wizard/bindings.h"

#include "widgets/look/controls.h"

#include <QComboBox>
#include <QLineEdit>

namespace gpuperch {
namespace {

void tie(Draft &draft, QLineEdit *editor, const Binding<QString> &text, Spaces spaces)
{
    const auto typed = [editor, spaces] { return spaces == Spaces::Trim ? editor->text().trimmed() : editor->text(); };
    follow(draft, editor, [&draft, editor, text, typed] {
        if (const QString value = text.read(draft.spec()); value != typed())
            editor->setText(value);
    });
    QObject::connect(editor, &QLineEdit::textEdited, &draft,
                     [&draft, text, typed] { draft.edit([&](JobSpec &spec) { text.write(spec, typed()); }); });
}

} // namespace

void follow(Draft &draft, QObject *widget, const std::function<void()> &update)
{
    QObject::connect(&draft, &Draft::changed, widget, update);
    update();
}

QLineEdit *lineEditor(Draft &draft, const Binding<QString> &text, const QString &placeholder, Spaces spaces)
{
    auto *editor = new QLineEdit;
    editor->setPlaceholderText(placeholder);
    editor->setAccessibleName(placeholder);
    tie(draft, editor, text, spaces);
    return editor;
}

QComboBox *suggestingEditor(Draft &draft, const Binding<QString> &text, const std::function<QStringList()> &suggestions,
                            const QString &placeholder)
{
    QComboBox *box = makeComboBox();
    box->setEditable(true);
    box->setInsertPolicy(QComboBox::NoInsert);
    // Completing as one types would turn the claim "data" into "data-old".
    box->setCompleter(nullptr);
    box->setAccessibleName(placeholder);
    box->lineEdit()->setPlaceholderText(placeholder);
    follow(draft, box, [box, suggestions, shown = QStringList()]() mutable {
        if (const QStringList current = suggestions(); std::exchange(shown, current) != current) {
            const QString typed = box->currentText();
            box->clear();
            box->addItems(current);
            box->setEditText(typed);
        }
    });
    tie(draft, box->lineEdit(), text, Spaces::Trim);
    QObject::connect(box, &QComboBox::textActivated, &draft, [&draft, text](const QString &chosen) {
        draft.edit([&](JobSpec &spec) { text.write(spec, chosen); });
    });
    return box;
}

QComboBox *choiceEditor(Draft &draft, const Binding<int> &index, const QStringList &titles)
{
    QComboBox *box = makeComboBox();
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->addItems(titles);
    follow(draft, box, [&draft, box, index] { box->setCurrentIndex(index.read(draft.spec())); });
    QObject::connect(box, &QComboBox::activated, &draft,
                     [&draft, index](int chosen) { draft.edit([&](JobSpec &spec) { index.write(spec, chosen); }); });
    return box;
}

QAbstractButton *checkEditor(Draft &draft, const Binding<bool> &isOn, QAbstractButton *button)
{
    follow(draft, button, [&draft, button, isOn] { button->setChecked(isOn.read(draft.spec())); });
    QObject::connect(button, &QAbstractButton::clicked, &draft,
                     [&draft, isOn](bool checked) { draft.edit([&](JobSpec &spec) { isOn.write(spec, checked); }); });
    return button;
}

} // namespace gpuperch
