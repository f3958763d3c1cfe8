#pragma once

#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"
#include "models/domain/submitcapabilities.h"

namespace gpuperch {

/// The pure part of a back end, which says what a submission would create. It needs no cluster, and is quick enough to
/// run on every keystroke.
struct Planner
{
    SubmitCapabilities capabilities;
    Plan (*planJob)(const JobSpec &spec, const ClusterFacts &facts);
    /// Plans a file in the back end's own notation. Objects that name no namespace go to `nameSpace`; if that
    /// `isDemanded`, none may name another.
    Plan (*planManifest)(const QString &text, const QString &nameSpace, bool isDemanded, const ClusterFacts &facts);
};

} // namespace gpuperch
