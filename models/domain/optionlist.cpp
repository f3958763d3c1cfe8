#include "models/domain/optionlist.h"

#include "base/text.h"
#include "models/domain/names.h"

namespace gpuperch {

Result<OptionList> OptionList::parse(const QString &text, const QStringList &known)
{
    OptionList list;
    const QStringList options = text.split(u',', Qt::SkipEmptyParts);
    for (qsizetype index = 0; index < options.size(); ++index) {
        const QString key = options[index].section(u'=', 0, 0).trimmed().toLower();
        const QString value = options[index].section(u'=', 1);
        if (known.contains(key + u'=') && options[index].contains(u'=')) {
            list.m_values[key] = value;
        } else if (known.contains(key) && QStringList{{}, u"true"_s, u"false"_s}.contains(value.toLower())) {
            list.m_values[key] = value.isEmpty() ? u"true"_s : value.toLower();
        } else {
            // After a password, it may be the rest of one that has a comma.
            const bool isSafe = !list.m_values.contains(u"password"_s) && !list.m_values.contains(u"secret"_s);
            const QString what = isSafe ? u"“%1”"_s.arg(oneLine(key, 40)) : Tr::tr("Item %1").arg(index + 1);
            return badInput(Tr::tr("%1 is not an option here. Use: %2").arg(what, known.join(u' ')));
        }
    }
    return list;
}

QString optionListText(const QList<std::pair<QString, QString>> &options)
{
    QStringList parts;
    for (const auto &[key, value] : options) {
        if (!value.isEmpty())
            parts.append(key.endsWith(u'=') ? key + value : key);
    }
    return parts.join(u',');
}

Result<Toleration> parseToleration(const QString &text)
{
    const Result<OptionList> options = OptionList::parse(text, u"key= operator= value= effect= seconds="_s.split(u' '));
    if (!options)
        return failure(options.error());

    const QString test = options->value(u"operator").toLower();
    Toleration toleration{.key = options->value(u"key"), .value = options->value(u"value")};
    toleration.needsEqualValue = test == u"equal" || (test.isEmpty() && !toleration.value.isEmpty());
    if (!QStringList{{}, u"equal"_s, u"exists"_s}.contains(test) || (test == u"exists" && !toleration.value.isEmpty()))
        return badInput(Tr::tr("Use operator=Equal with a value, or operator=Exists without one."));
    if (toleration.key.isEmpty() && test != u"exists")
        return badInput(Tr::tr("Give the taint's key=, or operator=Exists to tolerate every taint."));

    const QStringList effects{{}, u"NoSchedule"_s, u"PreferNoSchedule"_s, u"NoExecute"_s};
    const auto effect = std::ranges::find_if(effects, [&options](const QString &each) {
        return each.compare(options->value(u"effect"), Qt::CaseInsensitive) == 0;
    });
    if (effect == effects.end())
        return badInput(Tr::tr("The effect must be NoSchedule, PreferNoSchedule or NoExecute."));
    toleration.effect = *effect;

    if (const QString seconds = options->value(u"seconds"); !seconds.isEmpty()) {
        bool isNumber = false;
        toleration.seconds = seconds.toInt(&isNumber);
        if (!isNumber || toleration.effect != u"NoExecute")
            return badInput(Tr::tr("seconds= takes a whole number, and needs effect=NoExecute."));
    }
    return toleration;
}

ObjectMount parseObjectMount(const QString &text)
{
    const Result<OptionList> options = OptionList::parse(text, {u"name="_s, u"path="_s});
    return options ? ObjectMount{options->value(u"name"), options->value(u"path")} : ObjectMount();
}

bool isObjectMount(const QString &text)
{
    const ObjectMount mount = parseObjectMount(text);
    return isObjectName(mount.name) && mount.path.startsWith(u'/');
}

} // namespace gpuperch
