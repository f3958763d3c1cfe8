#include "models/formats/imports/projectdefaults.h"

#include "base/text.h"
#include "models/formats/imports/importedfile.h"

#include <QDir>

namespace gpuperch {

Result<std::optional<RunWords>> readProjectDefaults(const QString &folder, const RunWords &given, bool hasName)
{
    const QStringList names = QDir(folder).entryList({u"gpuperch.yaml"_s, u"gpuperch.yml"_s}, QDir::Files);
    if (names.size() > 1)
        return badInput(Tr::tr("%1 has both %2 and %3. Keep one.").arg(folder, names[0], names[1]));
    if (names.isEmpty())
        return std::nullopt;
    const QString path = QDir::cleanPath(QDir(folder).filePath(names.first()));
    const Result<RunWords> words =
        readImportFile(path).and_then([&](const QString &text) { return withProjectDefaults(text, given, hasName); });
    return words ? Result<std::optional<RunWords>>(*words) : badInput(path + ": "_L1 + words.error().message);
}

Result<std::optional<SubmitLine>> lineOfProject(const QString &folder)
{
    Result<std::optional<RunWords>> words = readProjectDefaults(folder, {{"--code="_L1 + folder}}, false);
    if (!words || !*words)
        return words.map([](const auto &) { return std::optional<SubmitLine>(); });
    (*words)->flags.removeAll("--detach"_L1);
    return lineFromWords((*words)->flags + QStringList{u"--"_s} + (*words)->command).map([](SubmitLine line) {
        line.spec.replacesEntrypoint = !line.spec.words.isEmpty();
        return std::optional(line);
    });
}

} // namespace gpuperch
