//! The numbers of the JDWP specification, under its names. Each command set and group of constants is a module.
//!
//! Only those that the back end uses are here. The error codes are [`Refusal`](super::wire::Refusal).

pub mod virtual_machine {
    pub const COMMAND_SET: u8 = 1;
    pub const VERSION: u8 = 1;
    pub const CLASSES_BY_SIGNATURE: u8 = 2;
    pub const ALL_CLASSES: u8 = 3;
    pub const ALL_THREADS: u8 = 4;
    pub const TOP_LEVEL_THREAD_GROUPS: u8 = 5;
    pub const DISPOSE: u8 = 6;
    pub const ID_SIZES: u8 = 7;
    pub const SUSPEND: u8 = 8;
    pub const RESUME: u8 = 9;
    pub const EXIT: u8 = 10;
    pub const CREATE_STRING: u8 = 11;
    pub const CAPABILITIES: u8 = 12;
    pub const CLASS_PATHS: u8 = 13;
    pub const DISPOSE_OBJECTS: u8 = 14;
    pub const HOLD_EVENTS: u8 = 15;
    pub const RELEASE_EVENTS: u8 = 16;
    pub const CAPABILITIES_NEW: u8 = 17;
    pub const SET_DEFAULT_STRATUM: u8 = 19;
    pub const ALL_CLASSES_WITH_GENERIC: u8 = 20;
}

pub mod reference_type {
    pub const COMMAND_SET: u8 = 2;
    pub const SIGNATURE: u8 = 1;
    pub const CLASS_LOADER: u8 = 2;
    pub const MODIFIERS: u8 = 3;
    pub const FIELDS: u8 = 4;
    pub const METHODS: u8 = 5;
    pub const GET_VALUES: u8 = 6;
    pub const SOURCE_FILE: u8 = 7;
    pub const NESTED_TYPES: u8 = 8;
    pub const STATUS: u8 = 9;
    pub const INTERFACES: u8 = 10;
    pub const CLASS_OBJECT: u8 = 11;
    pub const SOURCE_DEBUG_EXTENSION: u8 = 12;
    pub const SIGNATURE_WITH_GENERIC: u8 = 13;
    pub const FIELDS_WITH_GENERIC: u8 = 14;
    pub const METHODS_WITH_GENERIC: u8 = 15;
    pub const CLASS_FILE_VERSION: u8 = 17;
}

pub mod class_type {
    pub const COMMAND_SET: u8 = 3;
    pub const SUPERCLASS: u8 = 1;
    pub const INVOKE_METHOD: u8 = 3;
    pub const NEW_INSTANCE: u8 = 4;
}

pub mod array_type {
    pub const COMMAND_SET: u8 = 4;
    pub const NEW_INSTANCE: u8 = 1;
}

pub mod interface_type {
    pub const COMMAND_SET: u8 = 5;
    pub const INVOKE_METHOD: u8 = 1;
}

pub mod method {
    pub const COMMAND_SET: u8 = 6;
    pub const LINE_TABLE: u8 = 1;
    pub const VARIABLE_TABLE: u8 = 2;
    pub const IS_OBSOLETE: u8 = 4;
    pub const VARIABLE_TABLE_WITH_GENERIC: u8 = 5;
}

pub mod object_reference {
    pub const COMMAND_SET: u8 = 9;
    pub const REFERENCE_TYPE: u8 = 1;
    pub const GET_VALUES: u8 = 2;
    pub const MONITOR_INFO: u8 = 5;
    pub const INVOKE_METHOD: u8 = 6;
    pub const DISABLE_COLLECTION: u8 = 7;
    pub const ENABLE_COLLECTION: u8 = 8;
    pub const IS_COLLECTED: u8 = 9;
}

pub mod string_reference {
    pub const COMMAND_SET: u8 = 10;
    pub const VALUE: u8 = 1;
}

pub mod thread_reference {
    pub const COMMAND_SET: u8 = 11;
    pub const NAME: u8 = 1;
    pub const SUSPEND: u8 = 2;
    pub const RESUME: u8 = 3;
    pub const STATUS: u8 = 4;
    pub const THREAD_GROUP: u8 = 5;
    pub const FRAMES: u8 = 6;
    pub const FRAME_COUNT: u8 = 7;
    pub const OWNED_MONITORS: u8 = 8;
    pub const CURRENT_CONTENDED_MONITOR: u8 = 9;
    pub const SUSPEND_COUNT: u8 = 12;
    pub const OWNED_MONITORS_STACK_DEPTH_INFO: u8 = 13;
}

pub mod thread_group_reference {
    pub const COMMAND_SET: u8 = 12;
    pub const NAME: u8 = 1;
    pub const PARENT: u8 = 2;
    pub const CHILDREN: u8 = 3;
}

pub mod array_reference {
    pub const COMMAND_SET: u8 = 13;
    pub const LENGTH: u8 = 1;
    pub const GET_VALUES: u8 = 2;
    pub const SET_VALUES: u8 = 3;
}

pub mod class_loader_reference {
    pub const COMMAND_SET: u8 = 14;
    pub const VISIBLE_CLASSES: u8 = 1;
}

pub mod event_request {
    pub const COMMAND_SET: u8 = 15;
    pub const SET: u8 = 1;
    pub const CLEAR: u8 = 2;
    pub const CLEAR_ALL_BREAKPOINTS: u8 = 3;
}

pub mod stack_frame {
    pub const COMMAND_SET: u8 = 16;
    pub const GET_VALUES: u8 = 1;
    pub const THIS_OBJECT: u8 = 3;
}

pub mod class_object_reference {
    pub const COMMAND_SET: u8 = 17;
    pub const REFLECTED_TYPE: u8 = 1;
}

pub mod event {
    pub const COMMAND_SET: u8 = 64;
    pub const COMPOSITE: u8 = 100;
}

/// Places in the reply to CapabilitiesNew, which begins as that to Capabilities does.
pub mod capability {
    pub const CAN_GET_SYNTHETIC_ATTRIBUTE: usize = 3;
    pub const CAN_GET_OWNED_MONITOR_INFO: usize = 4;
    pub const CAN_GET_CURRENT_CONTENDED_MONITOR: usize = 5;
    pub const CAN_GET_MONITOR_INFO: usize = 6;
    pub const CAN_USE_INSTANCE_FILTERS: usize = 11;
    pub const CAN_GET_SOURCE_DEBUG_EXTENSION: usize = 12;
    pub const CAN_REQUEST_VM_DEATH_EVENT: usize = 13;
    pub const CAN_SET_DEFAULT_STRATUM: usize = 14;
    pub const CAN_GET_MONITOR_FRAME_INFO: usize = 17;
}

pub mod class_status {
    pub const VERIFIED: i32 = 1;
    pub const PREPARED: i32 = 2;
    pub const INITIALIZED: i32 = 4;
}

pub mod event_kind {
    pub const SINGLE_STEP: u8 = 1;
    pub const BREAKPOINT: u8 = 2;
    pub const EXCEPTION: u8 = 4;
    pub const THREAD_START: u8 = 6;
    pub const THREAD_DEATH: u8 = 7;
    pub const CLASS_PREPARE: u8 = 8;
    pub const CLASS_UNLOAD: u8 = 9;
    pub const FIELD_ACCESS: u8 = 20;
    pub const FIELD_MODIFICATION: u8 = 21;
    pub const METHOD_ENTRY: u8 = 40;
    pub const METHOD_EXIT: u8 = 41;
    pub const METHOD_EXIT_WITH_RETURN_VALUE: u8 = 42;
    pub const MONITOR_CONTENDED_ENTER: u8 = 43;
    pub const MONITOR_CONTENDED_ENTERED: u8 = 44;
    pub const MONITOR_WAIT: u8 = 45;
    pub const MONITOR_WAITED: u8 = 46;
    pub const VM_START: u8 = 90;
    pub const VM_DEATH: u8 = 99;
}

pub mod invoke_options {
    pub const INVOKE_NONVIRTUAL: i32 = 2;
}

/// The kinds of an event request's modifiers.
pub mod mod_kind {
    pub const COUNT: u8 = 1;
    pub const THREAD_ONLY: u8 = 3;
    pub const CLASS_ONLY: u8 = 4;
    pub const CLASS_MATCH: u8 = 5;
    pub const CLASS_EXCLUDE: u8 = 6;
    pub const LOCATION_ONLY: u8 = 7;
    pub const EXCEPTION_ONLY: u8 = 8;
    pub const STEP: u8 = 10;
    pub const INSTANCE_ONLY: u8 = 11;
    pub const SOURCE_NAME_MATCH: u8 = 12;
}

pub mod step_depth {
    pub const INTO: i32 = 0;
    pub const OUT: i32 = 2;
}

pub mod step_size {
    pub const MIN: i32 = 0;
}

pub mod suspend_policy {
    pub const NONE: u8 = 0;
    pub const EVENT_THREAD: u8 = 1;
    pub const ALL: u8 = 2;
}

/// Those of references. A primitive's is its descriptor.
pub mod tag {
    pub const ARRAY: u8 = b'[';
    pub const OBJECT: u8 = b'L';
    pub const STRING: u8 = b's';
    pub const THREAD: u8 = b't';
    pub const THREAD_GROUP: u8 = b'g';
    pub const CLASS_LOADER: u8 = b'l';
    pub const CLASS_OBJECT: u8 = b'c';
}

pub mod thread_status {
    pub const ZOMBIE: i32 = 0;
    pub const RUNNING: i32 = 1;
    pub const SLEEPING: i32 = 2;
    pub const MONITOR: i32 = 3;
    pub const WAIT: i32 = 4;
}

pub mod type_tag {
    pub const CLASS: u8 = 1;
    pub const INTERFACE: u8 = 2;
    pub const ARRAY: u8 = 3;
}
