<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="engines" tilewidth="200" tileheight="70" tilecount="4" columns="0">
 <tile id="0" type="seesaw">
  <image width="200" height="28" source="arm.png"/>
  <objectgroup draworder="index">
   <object id="1" x="0" y="18" width="200" height="10"/>
   <object id="2" x="0" y="0" width="6" height="18"/>
  </objectgroup>
 </tile>
 <tile id="1">
  <image width="64" height="70" source="frame.png"/>
 </tile>
 <tile id="2" type="crate">
  <image width="18" height="18" source="ball.png"/>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="18" height="18">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
 <tile id="3" type="crate">
  <properties>
   <property name="material" value="timber"/>
   <property name="weight" type="float" value="2"/>
  </properties>
  <image width="20" height="7" source="slat.png"/>
 </tile>
</tileset>
