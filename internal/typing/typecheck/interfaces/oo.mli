val copy : (< .. > as 'a) -> 'a
external id : < .. > -> int = "%field1"
