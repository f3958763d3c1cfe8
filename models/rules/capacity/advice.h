#pragma once

#include "models/rules/capacity/forecast.h"

namespace gpuperch {

/// A kind of GPU that a job can ask for.
struct GpuOffer
{
    QString title;
    QString resource; ///< As in Extras::gpuResource.
    QString selector; ///< As in Extras::nodeSelector; may be empty.

    [[nodiscard]] bool isChosenIn(const JobSpec &spec) const;
    bool operator==(const GpuOffer &) const = default;
};

/// Returns the kinds on offer; the first is any ordinary GPU. Reserved nodes' models are left out.
[[nodiscard]] QList<GpuOffer> gpuOffersOf(const FleetView &fleet);
void choose(const GpuOffer &offer, const QList<GpuOffer> &all, JobSpec &spec);

/// Returns the smallest change of each kind that would start the job sooner. Each is tried out through `plan`.
[[nodiscard]] QList<Fix> changesThatHelp(const JobSpec &spec, const std::function<Plan(const JobSpec &)> &plan,
                                         const ClusterSnapshot &situation);

} // namespace gpuperch
