#pragma once

#include "base/field.h"

#include <QWidget>

class QVBoxLayout;

namespace gpuperch {

class Draft;

/// One step of the wizard: labelled editors, each with its problem beneath it.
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

    /// `accessory` stands beside the title.
    FormPage(Draft &draft, const QString &title, const QString &introduction, QWidget *accessory = nullptr);

    /// Several inputs share a line. Returns the whole line, for showing and hiding.
    /// One that is not in the draft's repertoire never shows.
    QWidget *add(const QList<Input> &inputs);
    /// For what is no field of its own. Something that `expands` takes the page's spare height.
    void addWidget(QWidget *widget, bool expands = false);

    void focusFirstInput();

    [[nodiscard]] const QString &title() const { return m_title; }
    [[nodiscard]] const QList<Field> &fields() const { return m_fields; }

private:
    Draft &m_draft;
    const QString m_title;
    QWidget *m_unoffered; ///< Hidden, with whatever the cluster cannot honour.
    QVBoxLayout *m_lines;
    QList<Field> m_fields;
};

} // namespace gpuperch
