#pragma once

#include "models/workspace/showncluster.h"
#include "widgets/look/theme.h"

#include <QWidget>

class QPushButton;

namespace gpuperch {

class Workspace;

/// A button for each shown cluster, with its health. They wrap onto further lines. `workspace` must outlive it.
class ClusterChips : public QWidget
{
    Q_OBJECT

public:
    explicit ClusterChips(const Workspace &workspace);

    /// Checks that cluster's button, and no other.
    void setChecked(const QString &context);

signals:
    void clicked(const QString &context);

protected:
    void resizeEvent(QResizeEvent *event) override;
    void changeEvent(QEvent *event) override;

private:
    void refresh();
    void layOut();

    const Workspace &m_workspace;
    QList<QPushButton *> m_chips;
    QString m_checked;
};

[[nodiscard]] Tone toneOf(ShownCluster::Health health);

} // namespace gpuperch
