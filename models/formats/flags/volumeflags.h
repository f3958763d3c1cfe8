#pragma once

#include "base/result.h"
#include "models/domain/jobspec.h"

namespace gpuperch {

// The notations of volumes on the command line, which are `runai submit`'s.

/// Parses SOURCE:PATH[:ro|rw[:NFS_SERVER]].
[[nodiscard]] Result<Volume> parsePathVolume(const QString &text);
/// Parses CLAIM:PATH[:ro] or [CLASS]:SIZE:PATH[:ro].
[[nodiscard]] Result<Volume> parseShortClaim(const QString &text);
/// Parses claimname=CLAIM,path=PATH[,ro], and for a new claim size=, storageclass= and accessmode-….
[[nodiscard]] Result<Volume> parseClaimOptions(const QString &text, Volume::Kind kind);

/// Parses source=//SERVER/SHARE,path=PATH,secret=SECRET[,ro].
[[nodiscard]] Result<Volume> parseSmbShare(const QString &text);
/// Parses bucket=,target=[,url=][,key=,secret=].
[[nodiscard]] Result<Volume> parseBucketMount(const QString &text);
/// Parses source=[,branch=][,rev=][,username=,password=][,target=][,folder=][,image=].
[[nodiscard]] Result<Volume> parseGitSync(const QString &text);

/// Returns `volume` with any login in its repository's URL moved to its own fields.
[[nodiscard]] Volume withLoginApart(Volume volume);

/// Returns the flag and the value that describe `volume`, with its password redacted.
[[nodiscard]] QStringList volumeWords(const Volume &volume);

} // namespace gpuperch
