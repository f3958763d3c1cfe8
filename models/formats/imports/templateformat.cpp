#include "models/formats/imports/templateformat.h"

#include "base/shellwords.h"
#include "models/domain/names.h"
#include "models/formats/imports/importedfile.h"
#include "models/formats/imports/pastedcommand.h"
#include "models/rules/output/copies.h"

namespace gpuperch {

Json templateOf(const QString &name, JobSpec spec)
{
    spec.name = name;
    spec.nameSpace.clear();
    Json file{{"command", commandFor(spec)}};
    if (const std::optional<Origin> &origin = spec.origin)
        file["original"] = Json{{"name", origin->name}, {"logdir", origin->logDir}, {"text", origin->text}};
    return file;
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
    // The cluster must not choose which of this computer's files are sent to it.
    line->spec.code.folder.clear();
    line->spec.code.includes.clear();
    // A whole class starts from it, each in their own namespace.
    line->spec.name = line->namePrefix = toLabelName(name);
    line->spec = asCopy(line->spec);
    line->spec.name = line->spec.nameSpace = line->project = QString();
    return line;
}

Result<SubmitLine> readTemplate(const Json &stored)
{
    const Json file = migrated(stored, templateFormat).value_or(Json());
    if (file.is_null())
        return badInput(
            Tr::tr("This gpuperch reads templates up to version %1. Check “%2”, or update gpuperch.")
                .arg(QString::number(templateFormat.version()), QLatin1StringView(templateFormat.versionKey)));
    const Json original = valueAt(file, "original");
    if (!valueAt(file, "command").is_string() || !(original.is_null() || valueAt(original, "text").is_string()))
        return badInput(Tr::tr(
            "A template needs “command”, and “text” under any “original”, spelt so. Save it again from its job."));
    return parsePastedCommand(textAt(file, "command")).map([&original](SubmitLine line) {
        if (original.is_object())
            line.spec.origin = Origin{textAt(original, "text"), textAt(original, "name"), textAt(original, "logdir")};
        line.namePrefix = line.spec.name;
        line.spec.name = line.spec.name.isEmpty() ? u"template"_s : line.spec.name;
        line.spec = asCopy(line.spec);
        line.spec.name.clear();
        return line;
    });
}

} // namespace gpuperch
