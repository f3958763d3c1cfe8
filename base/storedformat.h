#pragma once

#include "base/json.h"

#include <QList>
#include <QString>

namespace gpuperch {

/// A format in which users' data is stored, with the steps that lead from each earlier version to the next.
///
/// To change a format, append a migration: that raises its version. A migration is never edited afterwards, and uses
/// none of today's types, since it must go on reading exactly what one release wrote.
template <typename Document>
struct StoredFormat
{
    using Migration = void (*)(Document &);

    QList<Migration> migrations; ///< The first leads from version 1 to version 2.
    const char *versionKey = "version";

    [[nodiscard]] int version() const { return static_cast<int>(migrations.size()) + 1; }

    /// Brings a document of version `found` up to version(), all but its version key. It returns false, and changes
    /// nothing, if there has never been such a version.
    [[nodiscard]] bool migrate(Document &document, int found) const
    {
        if (found < 1 || found > version())
            return false;
        for (const Migration migration : migrations.sliced(found - 1))
            migration(document);
        return true;
    }
};

using JsonFormat = StoredFormat<Json>;

/// Returns a stored object in the current format, without its version key, or nullopt if its version is unknown.
[[nodiscard]] inline std::optional<Json> migrated(Json stored, const JsonFormat &format)
{
    const int found = asInt(takeMember(stored, format.versionKey));
    return format.migrate(stored, found) ? std::make_optional(std::move(stored)) : std::nullopt;
}

[[nodiscard]] inline Json withVersion(Json object, const JsonFormat &format)
{
    setMember(object, format.versionKey, format.version());
    return object;
}

} // namespace gpuperch
