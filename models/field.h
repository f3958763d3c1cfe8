#pragma once

namespace gpuperch {

/// The input that a message is about: the wizard shows the message there, and the command line names the flag.
enum class Field {
    None,
    Name,
    Namespace,
    Image,
    Command,
    WorkingDir,
    Environment,
    Gpus,
    Cpu,
    CpuLimit,
    Memory,
    MemoryLimit,
    SharedMemory,
    Volumes,
    LogDir,
    BoardImage,
    PullSecret,
    PullPolicy,
    SecretEnvironment,
    User,
    Group,
    FsGroup,
    Retries,
    TimeLimit,
};

} // namespace gpuperch
