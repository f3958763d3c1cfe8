#pragma once

#include <QObject>
#include <QPointer>
#include <QWidget>

namespace gpuperch {

/// While it lives, a ring marks whichever control of the application has the focus, from the first key that moves the
/// focus until the next click. One ring serves all, so that no control can lack it.
class FocusRing : public QObject
{
public:
    explicit FocusRing(QObject *parent);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void follow();

    QPointer<QWidget> m_ring;
    bool m_isKeyboardInUse = false;
};

} // namespace gpuperch
