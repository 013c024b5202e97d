//! Our errors as the exceptions that Python programmers expect.

use crate::life::{Cause, Error, ErrorKind};
use pyo3::exceptions::{
    PyKeyboardInterrupt, PyMemoryError, PyOSError, PyOverflowError, PyRuntimeError, PyUserWarning,
    PyValueError,
};
use pyo3::{PyErr, create_exception};

create_exception!(
    lifeboard,
    GpuError,
    PyRuntimeError,
    "There is no usable GPU, or it has failed."
);
create_exception!(
    lifeboard,
    PatternWarning,
    PyUserWarning,
    "A file had more in it than its pattern, or will not give other programs all of one."
);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        match (error.kind(), error.cause()) {
            // The subclass, such as `FileNotFoundError`, is picked by the errno, or else by the
            // kind.
            (_, Cause::Io(cause)) => match cause.raw_os_error() {
                Some(errno) if cfg!(unix) => PyOSError::new_err((errno, message)),
                _ => std::io::Error::new(cause.kind(), message).into(),
            },
            (_, Cause::InDoubt { readings, .. }) => {
                let example = readings.first().map_or("", |reading| &reading.word);
                PyValueError::new_err(format!(
                    "{message}; pick with read_as, as in read_as={example:?}"
                ))
            }
            (_, Cause::StatesWouldBeLost) => PyValueError::new_err(format!(
                "{message}; to drop them, save a Pattern's without_states()"
            )),
            (_, Cause::PastCoordinateRange) => PyOverflowError::new_err(message),
            (_, Cause::OverBudget { .. }) => PyMemoryError::new_err(message),
            (ErrorKind::Invalid | ErrorKind::Unsupported | ErrorKind::TooLarge, _) => {
                PyValueError::new_err(message)
            }
            (ErrorKind::Device | ErrorKind::DeviceLost, _) => GpuError::new_err(message),
            (ErrorKind::Io | ErrorKind::ClosedPipe, _) => PyOSError::new_err(message),
            (ErrorKind::Cancelled, _) => PyKeyboardInterrupt::new_err(message),
        }
    }
}
