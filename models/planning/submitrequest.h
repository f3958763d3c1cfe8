#pragma once

#include "models/domain/planner.h"
#include "models/formats/imports/importedfile.h"

namespace gpuperch {

/// Whatever is to be submitted, be it from the wizard, flags, a file, a template or another job. If its spec has a
/// sweep, it stands for all the runs.
struct SubmitRequest
{
    enum class Naming {
        AsGiven,
        Numbered,      ///< PREFIX-N, with the next free N.
        AfterOriginal, ///< The first free name that nameOfCopy() makes of the original's.
    };

    /// Objects in the back end's own notation, which are created as they are written.
    struct Manifest
    {
        QString text;
        QString fileName;              ///< For messages; it may be empty.
        bool demandsNamespace = false; ///< No object may name another namespace than the spec's.
    };

    JobSpec spec;    ///< With a manifest, only its namespace counts.
    QString project; ///< If this is set, the namespace is that of this Run:ai project.
    Naming naming = Naming::AsGiven;
    QString namePrefix;
    std::optional<Manifest> manifest;
    bool needsLogsVolume = false; ///< See withLogsVolume().
    std::optional<JobSpec> original;
    bool isOriginalNumbered = false; ///< See Job::isNumbered.
    /// The caller follows the run, and submits it again if it fails with Reason::CodeMissing. So code that was sent to
    /// the volume before may be taken to be there still, which saves starting a helper pod.
    bool isWatched = false;
    QString expectedCode; ///< If set, the submission fails unless the folder still has this hash.
};

/// Returns the start of a name for a run of this code, which is its folder's name; empty if it has no folder.
[[nodiscard]] QString namePrefixFor(const Code &code);

/// Returns the request for a command line. A job with no name gets Naming::Numbered.
[[nodiscard]] SubmitRequest requestFrom(const SubmitLine &line);
/// Returns the request for an imported file, whose content is `text`. Its kind must not be ImportedFile::Boards.
[[nodiscard]] SubmitRequest requestFrom(const ImportedFile &file, const QString &text);
/// Returns the request for a copy of the job that Submitter::fetchSpec() reported, named as if no name were taken.
[[nodiscard]] SubmitRequest requestForCopy(const JobSpec &recalled, bool isNumbered);

/// Returns the request with a name that is not `taken`, if gpuperch is to choose the name.
[[nodiscard]] SubmitRequest withFreeName(SubmitRequest request, const QStringList &taken);

/// Returns what the request would create. It has no side effects, and with default `facts` it needs no cluster.
[[nodiscard]] Plan planRequest(const Planner &planner, const SubmitRequest &request, const ClusterFacts &facts);

} // namespace gpuperch
