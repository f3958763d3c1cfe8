#pragma once

#include "base/result.h"

#include <QMap>
#include <QStringList>

namespace gpuperch {

/// A flag's value in the form "key=value,key=value,switch".
class OptionList
{
public:
    /// `known` holds keys as "size=" and switches as "ro". No error repeats a value, which may be a password.
    [[nodiscard]] static Result<OptionList> parse(const QString &text, const QStringList &known);

    [[nodiscard]] QString value(QStringView key) const { return m_values.value(key.toString()); }
    [[nodiscard]] bool isOn(QStringView key) const { return value(key) == u"true"; }

private:
    QMap<QString, QString> m_values;
};

/// Writes the form that parse() reads. Empty values are left out; a key without "=" is a switch, written if it has any
/// value.
[[nodiscard]] QString optionListText(const QList<std::pair<QString, QString>> &options);

struct Toleration
{
    QString key;
    QString value; ///< Without one, any value is tolerated.
    bool needsEqualValue = false;
    QString effect;
    std::optional<int> seconds;

    bool operator==(const Toleration &) const = default;
};

/// Parses "operator=,key=,value=,effect=,seconds=".
[[nodiscard]] Result<Toleration> parseToleration(const QString &text);

/// A ConfigMap or a Secret, as a folder.
struct ObjectMount
{
    QString name;
    QString path;
};

/// Parses "name=,path=". Both are empty if `text` is not that.
[[nodiscard]] ObjectMount parseObjectMount(const QString &text);
[[nodiscard]] bool isObjectMount(const QString &text);

} // namespace gpuperch
