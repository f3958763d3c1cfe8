#include "base/yamlwriter.h"

#include "base/text.h"

#include <QLocale>
#include <QRegularExpression>

namespace gpuperch {
namespace {

// A key of more than 1024 bytes must follow a question mark.
constexpr qsizetype maxPlainKeyLength = 1024 / 3;

QString scalar(const QString &text)
{
    static const QRegularExpression plain(
        uR"(\A(?!(?i:y|n|yes|no|on|off|true|false|null)\z)(?:[A-Za-z/]|--?[A-Za-z]|[0-9]+(?:m|[KMGT]i)\z)[\w./@=:-]*(?<!:)\z)"_s);
    if (plain.match(text).hasMatch())
        return text;

    QString quoted = u"\""_s;
    for (const QChar character : text) {
        if (character == u'"' || character == u'\\')
            quoted.append(u'\\').append(character);
        else if (character == u'\n')
            quoted += "\\n"_L1;
        else if (character.isSurrogate() || (character.isPrint() && (character == u' ' || !character.isSpace())))
            quoted += character;
        else
            quoted += u"\\u%1"_s.arg(int{character.unicode()}, 4, 16, QChar(u'0'));
    }
    return quoted + u'"';
}

// The value on one line, or null for a collection with contents.
QString inlineText(const Json &value)
{
    if (value.is_string())
        return scalar(asText(value));
    if (value.is_number_float())
        return QString::number(asDouble(value), 'f', QLocale::FloatingPointShortest);
    return value.is_structured() && !value.empty() ? QString() : QString::fromStdString(value.dump());
}

// The first line starts where `out` ends; the others start with `indent`.
void write(QString &out, const Json &value, const QString &indent)
{
    if (const QString text = inlineText(value); !text.isNull()) {
        out += text + u'\n';
        return;
    }
    QString lead;
    for (const auto &item : asArray(value)) {
        out += std::exchange(lead, indent) + "- "_L1;
        write(out, item, indent + "  "_L1);
    }
    const Json &object = asObject(value);
    for (auto field = object.begin(); field != object.end(); ++field) {
        const QString inner = field->is_array() ? indent : indent + "  "_L1;
        const QString key = scalar(textFromUtf8(field.key()));
        out += std::exchange(lead, indent) + (key.size() > maxPlainKeyLength ? "? "_L1 + key + u'\n' + indent : key)
               + u':';
        out += inlineText(*field).isNull() ? u'\n' + inner : u" "_s;
        write(out, *field, inner);
    }
}

} // namespace

QString toYaml(const Json &value)
{
    QString out;
    write(out, value, {});
    return out;
}

} // namespace gpuperch
