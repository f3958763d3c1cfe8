#include "models/formats/flags/flagactions.h"

namespace gpuperch::flagactions {

// clang-format off
void store(QString &part, const QString &value) { part = value; }
void store(QStringList &part, const QString &value) { part.append(value); }
void store(bool &part, const QString &) { part = true; }
// clang-format on

Occurrences occurrences(const QString &spelling, const QStringList &values)
{
    Occurrences all;
    for (const QString &value : values)
        all.append({spelling, value});
    return all;
}

Occurrences occurrences(const QString &spelling, const QString &value)
{
    return value.isEmpty() ? Occurrences() : Occurrences{{spelling, value}};
}

Occurrences occurrences(const QString &spelling, bool isOn)
{
    return isOn ? Occurrences{{spelling}} : Occurrences();
}

Action does(std::function<void(SubmitLine &, const QString &)> change)
{
    return {[change = std::move(change)](SubmitLine &line, const QString &value) {
        change(line, value);
        return Result<void>();
    }};
}

Action sets(QString JobSpec::*member, const QString &value)
{
    return does([member, value](SubmitLine &line, const QString &) { line.spec.*member = value; });
}

Action refuses(const QString &reason)
{
    return {[reason](SubmitLine &, const QString &) { return Result<void>(badInput(reason)); }};
}

Action mounts(std::function<Result<Volume>(const QString &)> parse)
{
    return {[parse = std::move(parse)](SubmitLine &line, const QString &text) {
        return parse(text).map([&line](const Volume &volume) { line.spec.volumes.append(volume); });
    }};
}

} // namespace gpuperch::flagactions
