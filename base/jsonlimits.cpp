#include "base/jsonlimits.h"

namespace gpuperch {

Result<void> checkJsonLimits(const QByteArray &bytes, qsizetype maxValues, int maxLevels)
{
    qsizetype values = 0;
    int levels = 0;
    bool isInString = false;
    for (qsizetype index = 0; index < bytes.size(); ++index) {
        const char byte = bytes[index];
        if (isInString || byte == '"') {
            isInString ^= byte == '"';
            index += byte == '\\' ? 1 : 0;
            continue;
        }
        const bool opens = byte == '[' || byte == '{';
        levels += opens ? 1 : byte == ']' || byte == '}' ? -1 : 0;
        values += opens || byte == ',' || byte == ':' ? 1 : 0;
        if (levels > maxLevels)
            return badInput(Tr::tr("It nests too deeply; the limit is %1 levels.").arg(maxLevels));
        if (values > maxValues)
            return badInput(Tr::tr("It holds too many values; the limit is %1.").arg(maxValues));
    }
    return {};
}

} // namespace gpuperch
