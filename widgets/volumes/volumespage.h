#pragma once

#include "models/workspace/workspace.h"
#include "widgets/look/placeholder.h"
#include "widgets/pages/listpage.h"

#include <QAction>

namespace gpuperch {

/// Lists the persistent volume claims, with the jobs that use them.
class VolumesPage : public ListPage
{
    Q_OBJECT

public:
    explicit VolumesPage(Workspace &workspace);

signals:
    void boardRequested(const gpuperch::JobRef &board);

private:
    void watch(const QString &nameSpace, QObject *owner) override;
    void refreshActions() override;
    [[nodiscard]] Placeholder::Content whenEmpty() override;

    void refresh();
    [[nodiscard]] Claim selectedClaim() const { return m_claims.rows.value(selection()); }
    void askToCreate();
    void askToDelete();
    void askForBoard();

    Listing<Claim> m_claims;
    QAction *m_files;
    QAction *m_board;
    QAction *m_delete;
    QAction *m_create;
};

} // namespace gpuperch
