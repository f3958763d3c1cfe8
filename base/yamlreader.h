#pragma once

#include "base/json.h"
#include "base/result.h"

namespace gpuperch {

enum class YamlTyping {
    Text,    ///< Every scalar is a string, and of two equal keys the later wins.
    Kubectl, ///< Follows YAML 1.1, in which "on" is true and "010" is 8. Two equal keys are an error.
};

/// An unquoted scalar that was read as a number or a boolean.
struct TypedScalar
{
    QStringList keys; ///< The keys that lead to the scalar; lists add none.
    QByteArray text;
    int offset = 0;
    int line = 0;
};

struct YamlFile
{
    QList<Json> documents;
    QList<TypedScalar> typedScalars; ///< In the order of the text.
};

/// An error's message continues "… is not valid YAML", as in "at line 3, column 1: illegal map value.".
[[nodiscard]] Result<YamlFile> readYaml(const QByteArray &bytes, YamlTyping typing);

} // namespace gpuperch
