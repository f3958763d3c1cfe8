#pragma once

#include "models/workspace/draft.h"

class QAbstractButton;
class QComboBox;
class QLineEdit;

// Editors bound to a part of the draft. Typing changes the draft, and they show changes from elsewhere, such as a fix.

namespace gpuperch {

/// Reads and writes one value of a JobSpec.
template <typename T>
struct Binding
{
    std::function<T(const JobSpec &)> read;
    std::function<void(JobSpec &, const T &)> write;
};

template <typename T>
[[nodiscard]] Binding<T> bind(T JobSpec::*member)
{
    return {[member](const JobSpec &spec) { return spec.*member; },
            [member](JobSpec &spec, const T &value) { spec.*member = value; }};
}

/// Binds to a field of one row of a list. The row may be removed before its editor is.
template <typename Row, typename T>
[[nodiscard]] Binding<T> bind(QList<Row> JobSpec::*list, qsizetype row, T Row::*member)
{
    return {[=](const JobSpec &spec) { return (spec.*list).value(row).*member; },
            [=](JobSpec &spec, const T &value) {
                if (row < (spec.*list).size())
                    (spec.*list)[row].*member = value;
            }};
}

/// Calls `update` now and after every change of the draft, for as long as `widget` lives.
void follow(Draft &draft, QObject *widget, const std::function<void()> &update);

enum class Spaces { Trim, Keep };
[[nodiscard]] QLineEdit *lineEditor(Draft &draft, const Binding<QString> &text, const QString &placeholder = {},
                                    Spaces spaces = Spaces::Trim);
/// Creates a free-text editor with a list of suggestions that may change.
[[nodiscard]] QComboBox *suggestingEditor(Draft &draft, const Binding<QString> &text,
                                          const std::function<QStringList()> &suggestions,
                                          const QString &placeholder = {});
/// Creates an editor that chooses one of `titles`, and stores its index.
[[nodiscard]] QComboBox *choiceEditor(Draft &draft, const Binding<int> &index, const QStringList &titles);
QAbstractButton *checkEditor(Draft &draft, const Binding<bool> &isOn, QAbstractButton *button);

/// Adapts a binding of an enumeration to a binding of its value's index.
template <typename Enum>
[[nodiscard]] Binding<int> asIndex(const Binding<Enum> &binding)
{
    return {[binding](const JobSpec &spec) { return static_cast<int>(binding.read(spec)); },
            [binding](JobSpec &spec, int index) { binding.write(spec, static_cast<Enum>(index)); }};
}

} // namespace gpuperch
