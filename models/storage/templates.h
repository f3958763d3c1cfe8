#pragma once

#include "models/domain/clusterfacts.h"
#include "models/formats/flags/submitflags.h"

namespace gpuperch {

/// Stores the user's job templates, one file for each (docs/formats.md).
class Templates
{
public:
    explicit Templates(QString folder) : m_folder(std::move(folder)) {}

    [[nodiscard]] QStringList names() const;
    [[nodiscard]] QString pathOf(const QString &name) const;
    /// Fails with Error::Taken if there is one by that name, unless it `mayReplace`. One that is damaged or of a
    /// later version is never written over.
    [[nodiscard]] Result<void> save(const QString &name, const JobSpec &spec, bool mayReplace) const;
    [[nodiscard]] Result<void> remove(const QString &name) const;

private:
    QString m_folder;
};

} // namespace gpuperch
