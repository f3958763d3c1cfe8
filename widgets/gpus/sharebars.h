#pragma once

#include "models/domain/queue.h"
#include "models/rules/capacity/accounts.h"

#include <QWidget>

namespace gpuperch {

/// Shows a bar for each of the teams or owners that hold the most GPUs.
class ShareBars : public QWidget
{
public:
    explicit ShareBars(const QString &title);

    /// Draws each bar against the tightest limit in `queues` of the team with the same name, or else against the total
    /// of its unit. If `everybody` is false, `shares` is partial, so an empty list says nothing about the cluster.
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
