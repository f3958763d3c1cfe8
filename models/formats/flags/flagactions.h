#pragma once

#include "models/formats/flags/flagtable.h"

/// The actions that several flags share, each made for the part of a job that it reads and writes.
namespace gpuperch::flagactions {

using Action = Flag::Action;
using Occurrences = QList<QStringList>;

template <typename Spec, typename T>
auto &partOf(Spec &spec, T JobSpec::*member)
{
    return spec.*member;
}

template <typename Spec, typename T>
auto &partOf(Spec &spec, T Extras::*member)
{
    return spec.extras.*member;
}

template <typename Spec, typename T>
auto &partOf(Spec &spec, T BucketAccess::*member)
{
    return spec.bucket.*member;
}

template <typename Spec, typename T>
auto &partOf(Spec &spec, T HadoopOptions::*member)
{
    return spec.hadoop.*member;
}

template <typename Spec, typename T>
auto &partOf(Spec &spec, T Code::*member)
{
    return spec.code.*member;
}

void store(QString &part, const QString &value);
void store(QStringList &part, const QString &value);
void store(bool &part, const QString &);

[[nodiscard]] Occurrences occurrences(const QString &spelling, const QStringList &values);
[[nodiscard]] Occurrences occurrences(const QString &spelling, const QString &value);
[[nodiscard]] Occurrences occurrences(const QString &spelling, bool isOn);

/// For a flag that cannot be malformed and is never exported.
[[nodiscard]] Action does(std::function<void(SubmitLine &, const QString &)> change);
[[nodiscard]] Action sets(QString JobSpec::*member, const QString &value);
[[nodiscard]] Action refuses(const QString &reason);
[[nodiscard]] Action mounts(std::function<Result<Volume>(const QString &)> parse);

template <typename Member>
Action keeps(Member member)
{
    return {does([member](SubmitLine &line, const QString &value) { store(partOf(line.spec, member), value); }).read,
            [member](const JobSpec &spec, const QString &flag) { return occurrences(flag, partOf(spec, member)); },
            [member](JobSpec &spec) { partOf(spec, member) = std::remove_cvref_t<decltype(partOf(spec, member))>(); }};
}

/// Turns TensorBoard on too, and so is not exported while that is off.
template <typename Member>
Action keepsForBoard(Member member)
{
    const Action plain = keeps(member);
    return {[plain](SubmitLine &line, const QString &value) {
                line.spec.hasBoard |= !value.isEmpty();
                return plain.read(line, value);
            },
            [plain](const JobSpec &spec, const QString &flag) {
                return spec.hasBoard ? plain.write(spec, flag) : Occurrences();
            },
            plain.clear};
}

} // namespace gpuperch::flagactions
