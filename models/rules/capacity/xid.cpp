#include "models/rules/capacity/xid.h"

#include "base/text.h"

namespace gpuperch {

XidMeaning meaningOfXid(int code)
{
    using enum XidMeaning::Cause;
    // clang-format off
    static const QList<std::pair<QList<int>, XidMeaning>> meanings{
        {{13}, {Program, Tr::tr("A program ran an illegal instruction or went out of bounds. That is rarely the GPU's fault.")}},
        {{31}, {Program, Tr::tr("A program used a memory address that is not its own. That is rarely the GPU's fault.")}},
        {{43}, {Program, Tr::tr("It stopped a program that had made an error. The GPU itself is sound.")}},
        {{45}, {Program, Tr::tr("It cleaned up after a program that was killed, or that an earlier error had ended.")}},
        {{11, 25, 32, 69, 80}, {Program, Tr::tr("A program sent it commands that were not valid.")}},
        {{8}, {Passing, Tr::tr("It stopped working on a program, which has to be started again.")}},
        {{39, 40, 41, 70, 71, 72, 75, 76, 77, 85}, {Passing, Tr::tr("A copy of memory failed, and its program has to be started again.")}},
        {{68, 82, 83, 84, 88, 89}, {Passing, Tr::tr("Its decoder of video or images failed, and the program has to be started again.")}},
        {{63}, {Passing, Tr::tr("It found a bad row of memory, and will use a spare one after its next reset.")}},
        {{92}, {Passing, Tr::tr("It corrects many small memory errors. No data is lost, but its memory may be wearing out.")}},
        {{94}, {Passing, Tr::tr("A memory error ended one program. The others were not affected.")}},
        {{46, 109, 158}, {Hardware, Tr::tr("It stopped responding, and needs a reset.")}},
        {{48, 140, 171, 172}, {Hardware, Tr::tr("It had a memory error that could not be corrected, and needs a reset.")}},
        {{54}, {Hardware, Tr::tr("Its power cable is not connected.")}},
        {{62, 119, 120}, {Hardware, Tr::tr("Its firmware failed or stopped answering, and it needs a reset.")}},
        {{64}, {Hardware, Tr::tr("It could not replace a bad row of memory. It needs a reset, and perhaps a repair.")}},
        {{74, 136, 155}, {Hardware, Tr::tr("Its NVLink connection to other GPUs failed. It needs a reset, and perhaps a repair.")}},
        {{79}, {Hardware, Tr::tr("The node can no longer reach it (it has fallen off the bus), and needs a restart.")}},
        {{95}, {Hardware, Tr::tr("A memory error affected every program on it, and it needs a reset.")}},
        {{110}, {Hardware, Tr::tr("It had a security fault, and needs a reset.")}},
        {{143}, {Hardware, Tr::tr("It failed to start, and needs a reset.")}},
        {{144, 145, 146, 147, 148, 149, 150}, {Passing, Tr::tr("Its NVLink connection reported an error. The node's kernel log says whether it needs a reset.")}},
        {{154}, {Hardware, Tr::tr("After an earlier error, the driver asks for a reset or a restart. The node's kernel log says which.")}},
        {{156}, {Hardware, Tr::tr("It has retired a faulty part of itself, and needs a reset.")}},
    };
    // clang-format on
    for (const auto &[codes, meaning] : meanings) {
        if (codes.contains(code))
            return meaning;
    }
    return {Passing, Tr::tr("Its driver reported an error, which NVIDIA's Xid catalogue explains.")};
}

} // namespace gpuperch
