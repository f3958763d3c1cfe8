#include "models/formats/flags/projectfile.h"

#include "base/shellwords.h"
#include "base/text.h"
#include "base/yamlreader.h"
#include "models/formats/flags/flagtable.h"
#include "models/formats/flags/submitflags.h"

#include <QRegularExpression>

namespace gpuperch {

namespace {

const QList<Flag> &projectFlags()
{
    static const QList<Flag> flags = submitFlags()
                                     + QList<Flag>{{{u"namespace"_s, u"n"_s}, u"NAME"_s},
                                                   {{u"project"_s, u"p"_s}, u"NAME"_s},
                                                   {{u"context"_s}, u"NAME"_s},
                                                   {{u"detach"_s, u"d"_s}}};
    return flags;
}

const Flag *projectFlagNamed(const QString &name)
{
    const auto flag =
        std::ranges::find_if(projectFlags(), [&name](const Flag &each) { return each.names.contains(name); });
    return flag == projectFlags().end() ? nullptr : &*flag;
}

Result<const Flag *> flagForKey(const QString &key)
{
    static const QRegularExpression dashes(u"\\A-+"_s);
    const QString name = key.trimmed().remove(dashes).toLower().replace(u'_', u'-').replace(u' ', u'-');
    const Flag *flag = projectFlagNamed(key.size() == 1 ? key : name);
    // The folder may have come from anybody, and a kubeconfig can run programs.
    if (QStringList{u"code"_s, u"kubeconfig"_s, u"file"_s, u"dry-run"_s, u"list-files"_s, u"output"_s}.contains(name))
        return badInput(Tr::tr("“%1” can be given only on the command line. Take it out.").arg(key));
    if (flag)
        return flag;
    const auto like = std::ranges::find_if(projectFlags(), [&name](const Flag &each) {
        return name.size() > 2 && std::ranges::any_of(each.names, [&name](const QString &known) {
                   return known.size() > 2 && (known.startsWith(name) || name.startsWith(known));
               });
    });
    return badInput(like == projectFlags().end()
                        ? Tr::tr("“%1” is not a flag of run. “gpuperch run --help” lists them.").arg(key)
                        : Tr::tr("“%1” is not a flag of run. Did you mean “%2”?")
                              .arg(key, std::ranges::max(like->names, {}, &QString::size)));
}

std::optional<bool> truthOf(const Json &value)
{
    const qsizetype index = u"false no off true yes on"_s.split(u' ').indexOf(asText(value).toLower());
    return index < 0 ? std::nullopt : std::optional(index >= 3);
}

bool areScalars(const Json &value)
{
    return value.is_string() || (value.is_array() && std::ranges::all_of(asArray(value), &Json::is_string));
}

Result<QStringList> valuesFor(const Flag &flag, const Json &value)
{
    if (areScalars(value))
        return asTexts(value);
    const Result<QStringList> refusal = badInput(Tr::tr("Give it as %1, or as a list of such.").arg(flag.valueName));
    if (!flag.valueName.contains(u'='))
        return refusal;
    QStringList values;
    for (const Json &item : value.is_array() ? asArray(value) : JsonArray{value}) {
        if (item.is_string())
            values.append(asText(item));
        else if (!item.is_object())
            return refusal;
        for (const QString &name : keysOf(item)) {
            if (!areScalars(memberOf(item, name)) && !memberOf(item, name).is_null())
                return refusal;
            values.append(name + u'=' + asTexts(memberOf(item, name)).join(u','));
        }
    }
    return values;
}

Result<JobSpec> specWith(const Flag &flag, const QStringList &values)
{
    SubmitLine line;
    for (const QString &value : flag.action.read ? values : QStringList()) {
        if (const Result<void> read = flag.action.read(line, value); !read)
            return failure(read.error());
    }
    return line.spec;
}

/// Returns what makes one of a repeated flag's values take the place of another: a variable's name or a volume's path.
QString subjectOf(const Flag &flag, const QString &value)
{
    if (const QList<Volume> volumes = specWith(flag, {value}).value_or(JobSpec()).volumes; !volumes.isEmpty())
        return "volume "_L1 + volumes.first().mountPath;
    const bool isVariable = flag.field == Field::Environment || flag.field == Field::Sweep;
    return (isVariable ? u"variable"_s : flag.names.first()) + u' '
           + (flag.valueName.contains(u'=') ? value.section(u'=', 0, 0) : value);
}

/// The flags that a command line has.
struct GivenFlags
{
    QSet<const Flag *> flags;
    QStringList subjects;

    explicit GivenFlags(const QStringList &words)
    {
        static const QRegularExpression form(uR"(\A(?:--([\w-]+)(?:=(.*))?|-(\w)=?(.+)?)\z)"_s,
                                             QRegularExpression::DotMatchesEverythingOption);
        for (qsizetype index = 0; index < words.size(); ++index) {
            const QRegularExpressionMatch match = form.match(words[index]);
            const Flag *flag = projectFlagNamed(match.captured(1) + match.captured(3));
            if (!flag)
                continue;
            flags.insert(flag);
            const bool hasValue = match.hasCaptured(2) || match.hasCaptured(4);
            if (!flag->valueName.isEmpty())
                subjects.append(
                    subjectOf(*flag, hasValue ? match.captured(2) + match.captured(4) : words.value(++index)));
        }
    }

    [[nodiscard]] bool has(const QString &name) const { return flags.contains(projectFlagNamed(name)); }

    [[nodiscard]] bool overrides(const Flag &flag, bool hasName) const
    {
        const auto is = [&flag](const QString &name) { return flag.names.contains(name); };
        if (is(u"name"_s) || is(u"job-name-prefix"_s))
            return hasName || has(u"name"_s) || has(u"job-name-prefix"_s);
        if (is(u"namespace"_s) || is(u"project"_s))
            return has(u"namespace"_s) || has(u"project"_s);
        return flag.valueName.isEmpty() && flags.contains(&flag);
    }
};

Result<QStringList> wordsFor(const Flag &flag, const Json &value, const GivenFlags &given)
{
    const QString spelling = "--"_L1 + std::ranges::max(flag.names, {}, &QString::size);
    if (flag.valueName.isEmpty()) {
        const std::optional<bool> isOn = truthOf(value);
        return !isOn   ? Result<QStringList>(badInput(Tr::tr("Give it as true or false.")))
               : *isOn ? QStringList{spelling}
                       : QStringList();
    }
    return valuesFor(flag, value).and_then([&](const QStringList &values) {
        return specWith(flag, values).and_then([&](const JobSpec &spec) -> Result<QStringList> {
            if (values.size() > 1 && spec == specWith(flag, {values.last()}))
                return badInput(Tr::tr("It takes one value, and not a list."));
            QStringList words;
            for (const QString &each : values) {
                if (!given.subjects.contains(subjectOf(flag, each)))
                    words.append(spelling + u'=' + each);
            }
            return words;
        });
    });
}

Result<Json> settingsIn(const QString &text)
{
    // Only kubectl's typing refuses a key that comes twice.
    const Result<YamlFile> file = readYaml(text.toUtf8(), YamlTyping::Kubectl).and_then([&text](const YamlFile &) {
        return readYaml(text.toUtf8(), YamlTyping::Text);
    });
    if (!file)
        return badInput(Tr::tr("It is not valid YAML %1").arg(file.error().message));
    QList<Json> documents = file->documents;
    documents.removeAll(Json());
    if (documents.size() > 1 || (documents.size() == 1 && !documents.first().is_object()))
        return badInput(Tr::tr("It must be one list of “flag: value” lines, such as “gpu: 1”."));
    return documents.value(0, Json::object());
}

} // namespace

Result<RunWords> withProjectDefaults(const QString &text, const RunWords &given, bool hasName)
{
    const Result<Json> settings = settingsIn(text);
    if (!settings)
        return failure(settings.error());
    // The order of the volumes decides which one holds the run.
    QStringList keys = keysOf(*settings);
    std::ranges::stable_sort(keys, {}, [&text](const QString &key) {
        return text.indexOf(QRegularExpression(uR"((?<![\w-])%1["']?\s*:)"_s.arg(QRegularExpression::escape(key))));
    });
    const GivenFlags typed(given.flags);
    QSet<const Flag *> seen;
    QStringList before;
    RunWords whole = given;
    for (const QString &key : std::as_const(keys)) {
        const Json &value = memberOf(*settings, key);
        const Result<const Flag *> found = flagForKey(key);
        if (!found)
            return failure(found.error());
        const Flag &flag = **found;
        if (seen.contains(&flag))
            return badInput(Tr::tr("“%1” is given twice. Keep one, with a list if the flag repeats.").arg(key));
        seen.insert(&flag);
        if (value.is_null() || value == Json(""))
            continue;
        const bool isCommand = flag.names.contains(u"command"_s) && areScalars(value) && !truthOf(value);
        const Result<QStringList> words = !isCommand         ? wordsFor(flag, value, typed)
                                          : value.is_array() ? asTexts(value)
                                                             : commandFromText(asText(value));
        if (!words)
            return badInput(key + ": "_L1 + words.error().message);
        if (isCommand)
            whole.command = given.command.isEmpty() ? *words : given.command;
        else if (!typed.overrides(flag, hasName))
            (lineFromWords(*words).value_or(SubmitLine()).spec.volumes.isEmpty() ? before : whole.flags) += *words;
    }
    whole.flags = before + whole.flags;
    return whole;
}

} // namespace gpuperch
