#pragma once

#include "models/domain/plan.h"
#include "models/domain/submitcapabilities.h"
#include "models/formats/flags/submitflags.h"

namespace gpuperch {

/// One flag of `gpuperch submit`. Parsing, help, export and error messages all come from these, so cannot drift apart.
struct Flag
{
    /// What the flag does with a value. A switch gets an empty one.
    struct Action
    {
        std::function<Result<void>(SubmitLine &, const QString &)> read;
        /// Returns its words for each occurrence in an exported command. Null if it only stands for other flags.
        std::function<QList<QStringList>(const JobSpec &, const QString &spelling)> write;
        /// Undoes it, where that is simple.
        std::function<void(JobSpec &)> clear;
    };

    QStringList names; ///< The first is the one that an exported command uses.
    QString valueName; ///< Empty for a switch.
    QString help;      ///< Empty to leave it out of the help.
    Field field = Field::None;
    Action action;

    [[nodiscard]] QString spelling() const;
    [[nodiscard]] bool isSupportedBy(const SubmitCapabilities &capabilities) const;
};

/// Returns all flags, in the order of an exported command.
[[nodiscard]] const QList<Flag> &submitFlags();
/// Returns the flag with this name, given without dashes; null if there is none.
[[nodiscard]] const Flag *flagNamed(const QString &name);

/// Returns a problem that names each flag which `spec` needs and for which `whyNot` returns a reason.
[[nodiscard]] Problems refuseFlags(const JobSpec &spec, const std::function<QString(const Flag &)> &whyNot);

} // namespace gpuperch
