//! What packages, programs and disk images call themselves.

use std::io::Read;

use memchr::memmem;

use crate::draft::Draft;
use crate::input::{Input, at_most, u16_at, u32_at};
use crate::package::Package;
use crate::{Kind, Trouble, archive, decode, limits};

/// Where ISO 9660 keeps its primary volume descriptor.
const ISO_DESCRIPTOR: u64 = 16 * 2048;

#[derive(Clone, Copy)]
pub enum Format {
    Deb,
    Rpm,
    Iso,
    Exe,
}

impl Format {
    pub fn of(input: &Input) -> Result<Option<Self>, Trouble> {
        Ok(match input.head.as_slice() {
            head if infer::archive::is_deb(head) => Some(Self::Deb),
            head if infer::archive::is_rpm(head) => Some(Self::Rpm),
            head if infer::archive::is_tar(head) => None,
            // Before the program, because a bootable image may start like one.
            _ if input.bytes(ISO_DESCRIPTOR + 1, 5)? == b"CD001" => Some(Self::Iso),
            [b'M', b'Z', ..] => Some(Self::Exe),
            _ => None,
        })
    }
}

pub fn read(input: &Input, format: Format, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Installer;
    match format {
        Format::Deb => {
            let control = deb_control(input).ok_or_else(|| Trouble::damaged("its control file cannot be read"))?;
            describe(&control, ["Package", "Version", "Maintainer", "Description"], draft);
        }
        Format::Rpm => draft.facts.title = input.head.get(10..76).map(until_nul),
        Format::Iso => {
            let descriptor = input.bytes(ISO_DESCRIPTOR, 2048)?;
            draft.facts.title = descriptor.get(40..72).map(until_nul);
            draft.facts.author = descriptor.get(318..446).map(until_nul);
        }
        Format::Exe => {
            let resources = exe_resources(input).unwrap_or_default();
            draft.facts.title = version_string(&resources, "ProductName");
            draft.facts.author = version_string(&resources, "CompanyName");
            draft.line(&version_string(&resources, "FileDescription").unwrap_or_default());
        }
    }
    Ok(())
}

/// Recognises Android, Java and Python packages, and extensions of browsers and editors, among zip files.
pub fn describe_zipped(package: &mut Package<'_>, draft: &mut Draft) {
    let wheel = package.find(|name| name.ends_with(".dist-info/METADATA") && name.matches('/').count() == 1);
    if package.has("AndroidManifest.xml") && package.has("classes.dex") {
        draft.facts.kind = Kind::Installer;
    } else if let Ok(manifest) = package.text("META-INF/MANIFEST.MF") {
        draft.facts.kind = Kind::Installer;
        let keys = ["Implementation-Title", "Implementation-Version", "Implementation-Vendor", "Bundle-Description"];
        describe(&manifest, keys, draft);
    } else if let Some(Ok(metadata)) = wheel.map(|part| package.text(&part)) {
        draft.facts.kind = Kind::Installer;
        describe(&metadata, ["Name", "Version", "Author", "Summary"], draft);
    } else if draft.facts.kind == Kind::Installer {
        describe_extension(package, draft);
    }
}

fn describe_extension(package: &mut Package<'_>, draft: &mut Draft) {
    let manifest = ["extension/package.json", "manifest.json"].into_iter().find_map(|part| package.text(part).ok());
    let Some(manifest) = manifest.and_then(|json| serde_json::from_str::<serde_json::Value>(&json).ok()) else {
        return;
    };
    // `__MSG_name__` stands for a translation.
    let field = |key: &str| manifest[key].as_str().filter(|text| !text.starts_with("__MSG_"));
    let name = field("displayName").or(field("name"));
    draft.facts.title = name.map(|name| format!("{name} {}", field("version").unwrap_or_default()));
    draft.facts.author = field("publisher").or(field("author")).map(String::from);
    draft.line(field("description").unwrap_or_default());
}

fn describe(fields: &str, keys: [&str; 4], draft: &mut Draft) {
    let [name, version, maker, summary] =
        keys.map(|key| fields.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':')).map(str::trim));
    draft.facts.title = name.map(|name| format!("{name} {}", version.unwrap_or_default()));
    draft.facts.author = maker.and_then(|maker| maker.split('<').next()).map(String::from);
    draft.line(summary.unwrap_or_default());
}

/// A deb is an `ar` archive whose second member is a tar that holds `control`.
fn deb_control(input: &Input) -> Option<String> {
    const HEADER: usize = 60;
    let size = |at: usize| str::from_utf8(input.head.get(at + 48..at + 58)?).ok()?.trim().parse::<u32>().ok();
    let second = 8 + HEADER + (size(8)? as usize).next_multiple_of(2);
    let packed = input.bytes((second + HEADER) as u64, u64::from(size(second)?).min(limits::UNPACKED_BYTES)).ok()?;
    let mut members = tar::Archive::new(archive::unpack(&packed, packed.as_slice()).ok()?.take(limits::UNPACKED_BYTES));
    let mut entries = members.entries().ok()?.map_while(Result::ok);
    let control = entries.find(|entry| matches!(&*entry.path_bytes(), b"./control" | b"control"))?;
    Some(decode::text(&at_most(control, limits::PLAIN_BYTES).ok()?))
}

fn exe_resources(input: &Input) -> Option<Vec<u8>> {
    let header = input.head.get(u32_at(&input.head, 0x3c)? as usize..)?;
    let sections = header.get(24 + usize::from(u16_at(header, 20)?)..)?.chunks_exact(40);
    let section = sections.take(u16_at(header, 6)?.into()).find(|section| section.starts_with(b".rsrc\0"))?;
    input.bytes(u32_at(section, 20)?.into(), u64::from(u32_at(section, 16)?).min(limits::MARKUP_BYTES)).ok()
}

/// A version resource holds records of a length, a value's length, a type, a UTF-16 key and an aligned value.
fn version_string(resources: &[u8], key: &str) -> Option<String> {
    let key: Vec<u8> = key.bytes().chain([0]).flat_map(|byte| [byte, 0]).collect();
    let at = memmem::find(resources, &key)?;
    let end = at.checked_sub(6)? + usize::from(u16_at(resources, at.checked_sub(6)?)?);
    let value = decode::code_page(1200, resources.get((at + key.len()).next_multiple_of(4)..end)?);
    value.split('\0').next().map(String::from)
}

fn until_nul(bytes: &[u8]) -> String {
    decode::text(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
}
