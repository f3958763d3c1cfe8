#include "platform/windows/account.h"

#include "platform/windows/handle.h"

#include <array>

namespace gpuperch::windows {
namespace {

QByteArray identifierOf(HANDLE process, TOKEN_INFORMATION_CLASS kind)
{
    HANDLE opened = nullptr;
    if (!OpenProcessToken(process, TOKEN_QUERY, &opened))
        return {};
    const Handle token(opened);
    // Both kinds of answer start with a pointer to the identifier, which lies further on in the same buffer.
    struct
    {
        PSID identifier;
        std::array<char, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> rest;
    } answer{};
    DWORD size = 0;
    if (!GetTokenInformation(token.get(), kind, &answer, sizeof answer, &size))
        return {};
    return {static_cast<const char *>(answer.identifier), static_cast<qsizetype>(GetLengthSid(answer.identifier))};
}

} // namespace

QByteArray userOf(HANDLE process)
{
    return identifierOf(process, TokenUser);
}

QByteArray primaryGroupOf(HANDLE process)
{
    return identifierOf(process, TokenPrimaryGroup);
}

uint relativeIdOf(QByteArray identifier)
{
    constexpr uint nobody = 65'534;
    const UCHAR count = identifier.isEmpty() ? 0 : *GetSidSubAuthorityCount(identifier.data());
    return count == 0 ? nobody : *GetSidSubAuthority(identifier.data(), count - 1);
}

} // namespace gpuperch::windows
