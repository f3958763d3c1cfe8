#pragma once

#include "base/result.h"

#include <QMap>

#include <optional>

namespace gpuperch {

/// What an hour of each model of GPU costs, as in SiteDefaults::gpuPrices (docs/usage.md).
class GpuPrices
{
public:
    /// Reads lines such as "A100 80 GB: 2.50", "default: 1" and "currency: EUR". Empty text has no prices.
    [[nodiscard]] static Result<GpuPrices> parse(const QString &text);

    [[nodiscard]] bool isEmpty() const { return m_byModel.isEmpty() && !m_default; }
    /// Returns the currency as the admin wrote it, or an empty string.
    [[nodiscard]] const QString &currency() const { return m_currency; }
    /// Returns the price whose name is the longest start of `model`, in whole words, or else the default. A model that
    /// is not known has a price only if all models have the same.
    [[nodiscard]] std::optional<double> priceOf(const QString &model) const;

private:
    [[nodiscard]] Result<void> addLine(const QString &line);
    [[nodiscard]] Result<void> setCurrency(const QString &currency);

    QMap<QString, double> m_byModel;
    std::optional<double> m_default;
    QString m_currency;
};

} // namespace gpuperch
