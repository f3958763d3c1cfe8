#include "models/import/templates.h"

#include "models/import/importedfile.h"
#include "models/shellwords.h"
#include "models/storedfile.h"
#include "models/submit/copies.h"
#include "models/submit/inputrules.h"
#include "models/submit/secrets.h"
#include "models/text.h"

#include <QDir>

namespace gpuperch {

namespace {

constexpr int templateVersion = 1;

QJsonObject templateOf(const QString &name, JobSpec spec)
{
    spec.name = name;
    spec.nameSpace.clear();
    QJsonObject file{{templateVersionKey, templateVersion}, {u"command"_s, commandFor(spec)}};
    if (const std::optional<Origin> &origin = spec.origin)
        file["original"_L1] =
            QJsonObject{{u"name"_s, origin->name}, {u"logdir"_s, origin->logDir}, {u"text"_s, origin->text}};
    return file;
}

} // namespace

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
    const StoredFile::State old = readStoredFile(pathOf(name), templateVersion, templateVersionKey).state;
    if (old == StoredFile::Later)
        return failure(
            {Error::Incompatible,
             Tr::tr("The template %1 is from a later gpuperch. Choose another name, or delete it first.").arg(name)});
    if (old == StoredFile::Damaged) {
        return setAside(pathOf(name)).and_then([](const QString &told) -> Result<void> {
            return failure({Error::Incompatible, told + u' ' + Tr::tr("Its name is free now: save again.")});
        });
    }
    return writeStoredFile(pathOf(name), templateOf(name, withoutSecrets(spec)));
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

Result<SubmitLine> siteTemplate(const SiteDefaults &site, const QString &name)
{
    if (!site.templates.contains(name))
        return failure(
            {Error::NotFound,
             Tr::tr("The cluster has no template %1. “gpuperch template list --site” shows them.").arg(name)});
    Result<SubmitLine> line = splitShellWords(site.templates[name]).and_then([](const ShellWords &split) {
        return lineFromWords(split.words);
    });
    if (!line)
        return failure(
            {Error::Refused,
             Tr::tr("Ask an admin to mend template.%1 in the ConfigMap gpuperch. %2").arg(name, line.error().message)});
    // A whole class starts from it, each in their own namespace.
    line->spec.name = line->namePrefix = toLabelName(name);
    line->spec = asCopy(line->spec);
    line->spec.name = line->spec.nameSpace = line->project = QString();
    return line;
}

Result<SubmitLine> readTemplate(const QJsonObject &file)
{
    if (file[templateVersionKey] != templateVersion)
        return badInput(Tr::tr("This gpuperch reads templates of version %1 only. Check “%2”, or update gpuperch.")
                            .arg(QString::number(templateVersion), templateVersionKey));
    const QJsonValue original = file["original"_L1];
    if (!file["command"_L1].isString() || !(original.isUndefined() || original["text"_L1].isString()))
        return badInput(Tr::tr(
            "A template needs “command”, and “text” under any “original”, spelt so. Save it again from its job."));
    return parsePastedCommand(file["command"_L1].toString()).map([&original](SubmitLine line) {
        if (original.isObject())
            line.spec.origin = Origin{original["text"_L1].toString(), original["name"_L1].toString(),
                                      original["logdir"_L1].toString()};
        line.namePrefix = line.spec.name;
        line.spec.name = line.spec.name.isEmpty() ? u"template"_s : line.spec.name;
        line.spec = asCopy(line.spec);
        line.spec.name.clear();
        return line;
    });
}

} // namespace gpuperch
