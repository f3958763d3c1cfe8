#include "models/storage/templates.h"

#include "base/text.h"
#include "models/domain/names.h"
#include "models/formats/imports/templateformat.h"
#include "models/rules/input/secrets.h"
#include "models/storage/storedfile.h"

#include <QDir>

namespace gpuperch {

QStringList Templates::names() const
{
    QStringList names;
    for (const QFileInfo &file : QDir(m_folder).entryInfoList({u"*.json"_s}, QDir::Files, QDir::Name))
        names.append(file.completeBaseName());
    return names;
}

QString Templates::pathOf(const QString &name) const
{
    return QDir(m_folder).filePath(name + ".json"_L1);
}

Result<void> Templates::save(const QString &name, const JobSpec &spec, bool mayReplace) const
{
    if (!isLabelName(name) || name.size() > 50)
        return badInput(Tr::tr("“%1” cannot name a template. Use at most 50 lower-case letters, digits and hyphens.")
                            .arg(oneLine(name, 80)));
    if (!mayReplace && QFile::exists(pathOf(name)))
        return failure(
            {Error::Taken, Tr::tr("There is a template %1 already. Choose another name, or replace it.").arg(name)});
    const StoredFile::State old = readStoredFile(pathOf(name), templateFormat).state;
    if (old == StoredFile::Later)
        return failure(
            {Error::Incompatible,
             Tr::tr("The template %1 is from a later gpuperch. Choose another name, or delete it first.").arg(name)});
    if (old == StoredFile::Damaged) {
        return setAside(pathOf(name)).and_then([](const QString &told) -> Result<void> {
            return failure({Error::Incompatible, told + u' ' + Tr::tr("Its name is free now: save again.")});
        });
    }
    return writeStoredFile(pathOf(name), templateFormat, templateOf(name, withoutSecrets(spec)));
}

Result<void> Templates::remove(const QString &name) const
{
    if (!names().contains(name))
        return failure(
            {Error::NotFound, Tr::tr("There is no template %1. “gpuperch template list” shows them.").arg(name)});
    if (QFile file(pathOf(name)); !file.remove())
        return failure({Error::Refused, Tr::tr("Cannot delete %1. Check the folder's permissions.").arg(pathOf(name)),
                        file.errorString()});
    return {};
}

} // namespace gpuperch
