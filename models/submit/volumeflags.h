#pragma once

#include "models/result.h"
#include "models/submit/jobspec.h"

namespace gpuperch {

// The notations of volumes on the command line, which are `runai submit`'s.

/// SOURCE:PATH[:ro|rw[:NFS_SERVER]]
[[nodiscard]] Result<Volume> parsePathVolume(const QString &text);
/// CLAIM:PATH[:ro] or [CLASS]:SIZE:PATH[:ro]
[[nodiscard]] Result<Volume> parseShortClaim(const QString &text);
/// claimname=CLAIM,path=PATH[,ro], and for a new claim size=, storageclass= and accessmode-….
[[nodiscard]] Result<Volume> parseClaimOptions(const QString &text, Volume::Kind kind);

/// The flag and the value that give `volume`.
[[nodiscard]] QStringList volumeWords(const Volume &volume);

} // namespace gpuperch
