#pragma once

#include "models/workspace/draft.h"

class QAbstractButton;
class QComboBox;
class QLineEdit;

// Editors tied to a part of the draft: typing changes it, and a change from elsewhere, such as a fix, shows.

namespace gpuperch {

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

/// To a field of one row of a list. The row may vanish before its editor does.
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
/// Free text, with a list of suggestions that may change.
[[nodiscard]] QComboBox *suggestingEditor(Draft &draft, const Binding<QString> &text,
                                          const std::function<QStringList()> &suggestions,
                                          const QString &placeholder = {});
/// One of `titles`, by its index.
[[nodiscard]] QComboBox *choiceEditor(Draft &draft, const Binding<int> &index, const QStringList &titles);
QAbstractButton *checkEditor(Draft &draft, const Binding<bool> &isOn, QAbstractButton *button);

/// An enumeration as the index of its value.
template <typename Enum>
[[nodiscard]] Binding<int> asIndex(const Binding<Enum> &binding)
{
    return {[binding](const JobSpec &spec) { return static_cast<int>(binding.read(spec)); },
            [binding](JobSpec &spec, int index) { binding.write(spec, static_cast<Enum>(index)); }};
}

} // namespace gpuperch
