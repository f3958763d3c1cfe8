#pragma once

#include "widgets/look/theme.h"

#include <QWidget>

class QLabel;

namespace gpuperch {

class StatusDot;

/// A dot and a message that take whatever room a toolbar has left. The tooltip has what does not fit.
class StatusLine : public QWidget
{
public:
    StatusLine();
    void present(Tone tone, const QString &message, const QString &detail = {});

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void fit();

    StatusDot *m_dot;
    QLabel *m_label;
    QString m_message;
};

} // namespace gpuperch
