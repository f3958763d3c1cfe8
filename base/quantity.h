#pragma once

#include <QString>

#include <optional>

namespace gpuperch {

/// An amount in Kubernetes' notation ("500m", "16Gi", "2e9"), held exactly in thousandths.
/// Finer amounts round up, as on the server; amounts beyond about 9 × 10^15 saturate.
struct Quantity
{
    qint64 thousandths = 0;

    [[nodiscard]] static std::optional<Quantity> parse(QStringView text);

    [[nodiscard]] bool isWhole() const { return thousandths % 1000 == 0; }
    [[nodiscard]] double toDouble() const { return static_cast<double>(thousandths) / 1000; }

    auto operator<=>(const Quantity &) const = default;
};

} // namespace gpuperch
