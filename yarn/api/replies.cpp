#include "yarn/api/replies.h"

namespace gpuperch::yarn {

QList<Json> objectsIn(const Json &list)
{
    QList<Json> objects;
    for (const auto &item : list.is_object() ? JsonArray{list} : asArray(list))
        objects.append(asObject(item));
    return objects;
}

qint64 numberIn(const Json &value)
{
    return value.is_string() ? asText(value).toLongLong() : asInteger(value);
}

void addResource(Amounts &amounts, const QString &name, qint64 value)
{
    // "No limit" is the largest number there is, which must not overflow.
    const qint64 thousandths = 1000 * std::clamp<qint64>(value, 0, 1 << 30);
    if (name == u"memory-mb")
        amounts[u"memory"_s] = thousandths << 20;
    else
        amounts[name == u"vcores" ? u"cpu"_s : name] = thousandths;
}

Amounts amountsIn(const Json &resource)
{
    Amounts amounts;
    for (const Json &entry : objectsIn(valueAt(resource, "resourceInformations.resourceInformation")))
        addResource(amounts, textAt(entry, "name"), numberIn(valueAt(entry, "value")));
    return amounts;
}

QString queueNameOf(const QString &path)
{
    return path.startsWith("root."_L1) ? path.sliced(5) : path;
}

} // namespace gpuperch::yarn
