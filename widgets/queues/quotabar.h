#pragma once

#include "models/domain/queue.h"
#include "widgets/look/celldelegate.h"

namespace gpuperch {

/// Paints a quota as a bar. What is promised to pods without a node is pale. What is borrowed lies beyond a mark, and
/// is hatched.
class QuotaBar : public CellDelegate
{
public:
    using Source = std::function<std::optional<QueueQuota>(const QModelIndex &)>;

    QuotaBar(Source source, QObject *parent) : CellDelegate(parent), m_source(std::move(source)) {}

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override;

private:
    [[nodiscard]] Look lookOf(const QModelIndex &) const override { return {}; }

    const Source m_source;
};

} // namespace gpuperch
