#pragma once

#include "models/domain/queue.h"
#include "models/rules/capacity/accounts.h"

#include <QWidget>

namespace gpuperch {

/// A bar for each of the teams or owners that hold most.
class ShareBars : public QWidget
{
public:
    explicit ShareBars(const QString &title);

    /// A bar is drawn against the quota in `queues` of the namespace of its name, else against all there is of its
    /// unit. Unless the `shares` are those of `everybody`, the lack of any says nothing of the cluster.
    void present(const QList<ShareAccount> &shares, const QList<PoolAccount> &resources, const QList<Queue> &queues,
                 bool everybody);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    struct Bar
    {
        QString name;
        double filled = 0;
        QString amount;
        QString waiting;
    };

    QList<Bar> m_bars;
    QString m_footnote;
};

} // namespace gpuperch
