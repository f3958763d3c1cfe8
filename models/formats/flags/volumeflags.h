#pragma once

#include "base/result.h"
#include "models/domain/jobspec.h"

namespace gpuperch {

// The notations of volumes on the command line, which are `runai submit`'s.

/// SOURCE:PATH[:ro|rw[:NFS_SERVER]]
[[nodiscard]] Result<Volume> parsePathVolume(const QString &text);
/// CLAIM:PATH[:ro] or [CLASS]:SIZE:PATH[:ro]
[[nodiscard]] Result<Volume> parseShortClaim(const QString &text);
/// claimname=CLAIM,path=PATH[,ro], and for a new claim size=, storageclass= and accessmode-….
[[nodiscard]] Result<Volume> parseClaimOptions(const QString &text, Volume::Kind kind);

/// source=//SERVER/SHARE,path=PATH,secret=SECRET[,ro]
[[nodiscard]] Result<Volume> parseSmbShare(const QString &text);
/// bucket=,target=[,url=][,key=,secret=]
[[nodiscard]] Result<Volume> parseBucketMount(const QString &text);
/// source=[,branch=][,rev=][,username=,password=][,target=][,folder=][,image=]
[[nodiscard]] Result<Volume> parseGitSync(const QString &text);

/// `volume` with any login in its repository's URL moved to its own fields.
[[nodiscard]] Volume withLoginApart(Volume volume);

/// The flag and the value that give `volume`, with its password redacted.
[[nodiscard]] QStringList volumeWords(const Volume &volume);

} // namespace gpuperch
