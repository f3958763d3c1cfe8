#pragma once

#include "base/field.h"

#include <QWidget>

class QVBoxLayout;

namespace gpuperch {

class Draft;

/// One step of the wizard: labelled editors, each with its problem beneath it. `draft` must outlive it.
class FormPage : public QWidget
{
    Q_OBJECT

public:
    struct Input
    {
        Field field = Field::None;
        QString label;
        QWidget *editor = nullptr;
        QString help;
    };

    /// `accessory` is shown beside the title.
    FormPage(Draft &draft, const QString &title, const QString &introduction, QWidget *accessory = nullptr);

    /// Adds the inputs on one line, and returns that line for showing and hiding. An input that the draft's
    /// SubmitCapabilities do not support is never shown.
    QWidget *add(const QList<Input> &inputs);
    /// Adds a widget that is not a field's editor. If `expands` is true, it takes the page's spare height.
    void addWidget(QWidget *widget, bool expands = false);

    void focusFirstInput();

    [[nodiscard]] const QString &title() const { return m_title; }
    [[nodiscard]] const QList<Field> &fields() const { return m_fields; }

private:
    Draft &m_draft;
    const QString m_title;
    QWidget *m_unoffered; ///< The hidden parent of the editors that the cluster does not support.
    QVBoxLayout *m_lines;
    QList<Field> m_fields;
};

} // namespace gpuperch
