#include "base/inputlimits.h"
#include "base/json.h"
#include "base/yamlreader.h"
#include "base/yamlwriter.h"
#include "tests/fuzz/targets.h"

namespace gpuperch::fuzz {

namespace {

int levelsOf(const Json &value, YamlTyping typing)
{
    require(typing != YamlTyping::Text || !(value.is_number() || value.is_boolean()), "as text, no scalar has a type");
    int levels = 0;
    for (const auto &item : asArray(value))
        levels = std::max(levels, levelsOf(item, typing));
    for (const auto &field : asObject(value))
        levels = std::max(levels, levelsOf(field, typing));
    return levels + (value.is_array() || value.is_object() ? 1 : 0);
}

// Within a list or an object, Qt would tell 1e17 from 100000000000000000.
bool isSame(const Json &one, const Json &other)
{
    if (one.is_array() && other.is_array()) {
        const JsonArray items = asArray(one);
        const JsonArray otherItems = asArray(other);
        return std::equal(items.begin(), items.end(), otherItems.begin(), otherItems.end(), isSame);
    }
    if (!one.is_object() || !other.is_object())
        return one == other;
    const QStringList keys = keysOf(one);
    return keys == keysOf(other) && std::ranges::all_of(keys, [&](const QString &key) {
               return isSame(memberOf(one, key), memberOf(other, key));
           });
}

void checkReadsBack(const Json &value, YamlTyping typing)
{
    const Result<YamlFile> again = readYaml(toYaml(value).toUtf8(), typing);
    // Aliases can reach a limit that their expansion, which is counted a little differently, passes.
    if (!again && again.error().message.contains("the limit"))
        return;
    require(again && again->documents.size() == 1 && isSame(again->documents.first(), value),
            "what is written reads back as the same");
}

} // namespace

void yaml(const QByteArray &input)
{
    const QString text = QString::fromUtf8(input);
    checkReadsBack(Json{{text, JsonArray{text, Json{{text, text}}}}}, YamlTyping::Kubectl);

    for (const YamlTyping typing : {YamlTyping::Kubectl, YamlTyping::Text}) {
        const Result<YamlFile> file = readYaml(input, typing);
        if (!file) {
            require(file.error().message.startsWith("at line "), "an error says where it is");
            continue;
        }
        for (const Json &document : file->documents) {
            require(levelsOf(document, typing) <= maxNestingLevels, "nothing nests beyond the limit");
            checkReadsBack(document, typing);
        }
        require(std::ranges::is_sorted(file->typedScalars, {}, &TypedScalar::offset),
                "typed scalars are in the order of the text");
    }
}

} // namespace gpuperch::fuzz
