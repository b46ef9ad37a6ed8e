//! Serialises a long list of numbers as its bytes, for `#[serde(with = "bulk")]`. Both ends must share a byte
//! order, as a page and its workers do.

use bytemuck::{CheckedBitPattern, NoUninit};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

pub fn serialize<T: NoUninit, S: Serializer>(list: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytemuck::cast_slice(list))
}

pub fn deserialize<'de, T: CheckedBitPattern, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    T::Bits: NoUninit,
{
    let aligned: Vec<T::Bits> = bytemuck::pod_collect_to_vec(<&[u8]>::deserialize(deserializer)?);
    bytemuck::checked::try_cast_slice(&aligned).map(<[T]>::to_vec).map_err(|_| D::Error::custom("a damaged list"))
}
