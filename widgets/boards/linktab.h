#pragma once

#include "models/storage/preferences.h"
#include "widgets/boards/boardview.h"

#include <QShowEvent>

namespace gpuperch {

/// Shows a TensorBoard that this computer reaches directly by its URL.
class LinkTab : public QWidget
{
    Q_OBJECT

public:
    explicit LinkTab(const SavedLink &link);

    [[nodiscard]] const QString &url() const { return m_url; }

protected:
    void showEvent(QShowEvent *event) override;

private:
    const QString m_url;
    BoardView *m_view = nullptr;
};

} // namespace gpuperch
